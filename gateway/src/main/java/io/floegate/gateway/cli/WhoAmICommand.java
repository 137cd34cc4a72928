package io.floegate.gateway.cli;

import picocli.CommandLine.Command;

@Command(name = "whoami", description = "Show who the gateway takes you for.")
final class WhoAmICommand implements Runnable {
    private final Terminal terminal;

    WhoAmICommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        terminal.show(
                terminal.connect().get(GatewayClient.own("whoami")),
                me -> terminal.table(
                        me,
                        "PRINCIPAL=/principal",
                        "GROUPS=/groups",
                        "ISSUER=/identities/0/issuer",
                        "SUBJECT=/identities/0/subject"));
    }
}
