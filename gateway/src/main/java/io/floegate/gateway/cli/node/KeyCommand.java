package io.floegate.gateway.cli.node;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.api.RealmKeyEndpoints;
import io.floegate.gateway.api.RealmKeyEndpoints.KeyRetirement;
import io.floegate.gateway.api.RealmKeyEndpoints.RealmKeyView;
import io.floegate.gateway.cli.client.Terminal;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Internal
@Command(
        name = "key",
        description = "Follow and finish a rotation of the realm key.",
        synopsisSubcommandLabel = "COMMAND")
public final class KeyCommand {
    private final Terminal terminal;

    public KeyCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Command(description = "List the ids of the keys that the node holds.")
    void list() {
        terminal.show(
                terminal.connect().call(RealmKeyEndpoints.LIST),
                all -> terminal.table(all.keys())
                        .column("ID", RealmKeyView::id)
                        .column("STATE", RealmKeyView::state)
                        .column("SEALS HERE", RealmKeyView::sealsHere)
                        .column("RETIRED", RealmKeyView::retiredAt)
                        .print());
    }

    @Command(description = "End a key for good, and the tokens that were signed under it.")
    void retire(
            @Parameters(paramLabel = "ID") String id,
            @Option(names = "--force", description = "Even if a node still seals with it, which then becomes unready.")
                    boolean force) {
        terminal.show(
                terminal.connect().call(RealmKeyEndpoints.RETIRE, new KeyRetirement(id, force)),
                done -> terminal.say(
                        "The key %s is retired. Keep it in other-keys: it verifies the older records.".formatted(id)));
    }
}
