package io.floegate.gateway.cli.principals;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.cli.client.GatewayClient;
import io.floegate.gateway.cli.client.Terminal;
import picocli.CommandLine.Command;

@Internal
@Command(name = "whoami", description = "Show who the gateway takes you for.")
public final class WhoAmICommand implements Runnable {
    private final Terminal terminal;

    public WhoAmICommand(Terminal terminal) {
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
