package io.floegate.gateway.cli;

import static io.floegate.gateway.cli.GatewayClient.fields;
import static io.floegate.gateway.cli.GatewayClient.own;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "audit", description = "Read the audit trail.", synopsisSubcommandLabel = "COMMAND")
final class AuditCommand {
    private static final String TIME_HELP = "A time such as 2030-01-31T09:00:00Z, a date, or an age such as 2h.";

    private final Terminal terminal;

    AuditCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Command(
            description = "List what happened, oldest first.",
            sortOptions = false,
            footer = {"", "Example:", "  floegate audit log --object prod.sales --kind commit --since 2h"})
    void log(
            @Option(names = "--principal", paramLabel = "NAME", description = "Who acted.") @Nullable String principal,
            @Option(names = "--object", paramLabel = "OBJECT", description = "This object and all under it.") @Nullable
                    String object,
            @Option(names = "--kind", paramLabel = "KIND", description = "Such as grant, revoke, commit or read.")
                    @Nullable
                    String kind,
            @Option(
                            names = "--outcome",
                            paramLabel = "OUTCOME",
                            description = "Such as allowed, denied, committed or conflict.")
                    @Nullable
                    String outcome,
            @Option(names = "--since", paramLabel = "TIME", description = TIME_HELP) @Nullable String since,
            @Option(names = "--until", paramLabel = "TIME", description = TIME_HELP) @Nullable String until,
            @Option(names = "--limit", paramLabel = "N", description = "How many of the newest entries. Default: 1000.")
                    @Nullable
                    Integer limit) {
        JsonNode reply = terminal.connect()
                .get(
                        own("audit", "log"),
                        fields(
                                "principal",
                                principal,
                                "object",
                                object,
                                "kind",
                                kind,
                                "outcome",
                                outcome,
                                "since",
                                since,
                                "until",
                                until,
                                "limit",
                                limit));
        terminal.show(reply, unused -> table(reply.path("events")));
        if (reply.path("truncated").asBoolean()) {
            terminal.warn("older entries are left out; narrow the query, or raise --limit");
        }
        if (reply.path("skipped-records").asLong() + reply.path("chain-breaks").asLong() > 0) {
            terminal.warn("the log has %s records with a bad seal, and %s breaks in its chains"
                    .formatted(reply.path("skipped-records"), reply.path("chain-breaks")));
        }
    }

    private void table(JsonNode events) {
        terminal.table(
                events,
                "TIME=/time",
                "KIND=/kind",
                "PRINCIPAL=/principal",
                "ACTOR=/actor",
                "OBJECT=/object",
                "OUTCOME=/outcome",
                "JOB=/job",
                "DETAIL=/summary");
    }
}
