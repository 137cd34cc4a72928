package io.floegate.gateway.cli.principals;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.api.PrincipalEndpoints;
import io.floegate.gateway.api.PrincipalEndpoints.CallerView;
import io.floegate.gateway.api.PrincipalEndpoints.LinkedUsers;
import io.floegate.gateway.api.PrincipalEndpoints.ProviderUser;
import io.floegate.gateway.cli.client.Terminal;
import java.util.List;
import org.jspecify.annotations.Nullable;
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
                terminal.connect().call(PrincipalEndpoints.WHO_AM_I),
                me -> terminal.table(List.of(me))
                        .column("PRINCIPAL", CallerView::users, LinkedUsers::principal)
                        .column("GROUPS", CallerView::groups)
                        .column("ISSUER", WhoAmICommand::firstUser, ProviderUser::issuer)
                        .column("SUBJECT", WhoAmICommand::firstUser, ProviderUser::subject)
                        .print());
    }

    private static @Nullable ProviderUser firstUser(CallerView me) {
        return me.users().identities().stream().findFirst().orElse(null);
    }
}
