package io.floegate.gateway.cli;

import static io.floegate.gateway.cli.GatewayClient.own;

import picocli.CommandLine.Command;

@Command(
        name = "catalog",
        description = "Look at the catalogs behind the gateway.",
        synopsisSubcommandLabel = "COMMAND")
final class CatalogCommand {
    private final Terminal terminal;

    CatalogCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Command(description = "List the catalogs that you can see.")
    void list() {
        terminal.show(
                terminal.connect().get(own("catalogs")),
                all -> terminal.table(
                        all.path("catalogs"), "NAME=/name", "ENVIRONMENT=/environment", "READ-ONLY=/readOnly"));
    }
}
