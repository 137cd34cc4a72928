package io.floegate.gateway.cli.catalogs;

import io.floegate.gateway.api.ReportingEndpoints;
import io.floegate.gateway.api.ReportingEndpoints.ById;
import io.floegate.gateway.api.ReportingEndpoints.LineageKeyView;
import io.floegate.gateway.api.ReportingEndpoints.NewLineageKey;
import io.floegate.gateway.cli.client.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "key",
        description = "Long-lived API keys for OpenLineage clients, which can only report lineage.",
        synopsisSubcommandLabel = "COMMAND")
final class LineageKeyCommand {
    private final Terminal terminal;

    LineageKeyCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Command(description = "Print a new key, once. Reports are made with the principal's rights.", sortOptions = false)
    void create(
            @Parameters(paramLabel = "PRINCIPAL") String principal,
            @Option(
                            names = "--for",
                            paramLabel = "DURATION",
                            description = "Such as 365d. Default: until it is revoked.")
                    @Nullable
                    String length,
            @Option(names = "--note", paramLabel = "TEXT", description = "Where it is used.") @Nullable String note) {
        terminal.show(
                terminal.connect().call(ReportingEndpoints.CREATE_KEY, new NewLineageKey(principal, length, note)),
                issued -> terminal.say(issued.key()));
    }

    @Command(description = "List the keys, without their secrets.")
    void list() {
        terminal.show(
                terminal.connect().call(ReportingEndpoints.LIST_KEYS),
                all -> terminal.table(all.keys())
                        .column("ID", LineageKeyView::id)
                        .column("PRINCIPAL", LineageKeyView::principal)
                        .column("CREATED", LineageKeyView::createdAt)
                        .column("EXPIRES", LineageKeyView::expiresAt)
                        .column("NOTE", LineageKeyView::note)
                        .print());
    }

    @Command(description = "End a key, on every node.")
    void revoke(@Parameters(paramLabel = "ID") String id) {
        terminal.show(
                terminal.connect().call(ReportingEndpoints.REVOKE_KEY, new ById(id)),
                key -> terminal.say("Revoked the lineage key %s of %s.".formatted(key.id(), key.principal())));
    }
}
