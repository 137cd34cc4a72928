package io.floegate.gateway.cli.access;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.api.GrantEndpoints;
import io.floegate.gateway.api.GrantEndpoints.GrantView;
import io.floegate.gateway.api.GrantEndpoints.ObjectQuery;
import io.floegate.gateway.api.GrantEndpoints.Revoke;
import io.floegate.gateway.cli.client.ObjectOptions;
import io.floegate.gateway.cli.client.PrivilegeWords;
import io.floegate.gateway.cli.client.Terminal;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Internal
@Command(
        name = "revoke",
        description = "Take back a grant or a deny. It is final on every node when this returns.",
        sortOptions = false)
public final class RevokeCommand implements Runnable {
    @Parameters(
            paramLabel = "WHAT",
            completionCandidates = PrivilegeWords.class,
            arity = "1..*",
            split = ",",
            hideParamSyntax = true,
            description = GrantCommand.WHAT_HELP)
    List<String> privileges;

    @Mixin
    ObjectOptions object;

    @Option(names = "--from", paramLabel = "WHO", required = true, description = GrantCommand.WHO_HELP)
    String from;

    @Option(names = "--deny", description = "Lift a deny, rather than take back a grant.")
    boolean deny;

    @Mixin
    DryRun dryRun;

    private final Terminal terminal;

    public RevokeCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        ObjectQuery on = object.named();
        var body = new Revoke(privileges, on.on(), on.kind(), from, deny ? "deny" : "allow", null, dryRun.wanted);
        if (dryRun.wanted) {
            DryRun.describe(terminal, terminal.connect().call(GrantEndpoints.PREVIEW_REVOKE, body));
            return;
        }
        terminal.show(terminal.connect().call(GrantEndpoints.REVOKE, body), reply -> {
            if (reply.revoked().isEmpty()) {
                terminal.say("Nothing to revoke: no such %s was made to %s on that very object."
                        .formatted(deny ? "deny" : "grant", from));
            }
            section("Revoked:", reply.revoked());
            section("Access remains through:", reply.remaining());
            section(deny ? "Still denied:" : "Still denied (--deny lifts a deny):", reply.denies());
        });
    }

    private void section(String heading, List<GrantView> grants) {
        if (!grants.isEmpty()) {
            terminal.say(heading);
            terminal.grants(grants);
        }
    }
}
