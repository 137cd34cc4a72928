package io.floegate.gateway.cli.policy;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.api.PolicyEndpoints;
import io.floegate.gateway.api.PolicyEndpoints.NewPolicy;
import io.floegate.gateway.api.PolicyEndpoints.PolicyActivation;
import io.floegate.gateway.api.PolicyEndpoints.PolicyList;
import io.floegate.gateway.api.PolicyEndpoints.PolicyRollback;
import io.floegate.gateway.api.PolicyEndpoints.PolicySwitch;
import io.floegate.gateway.api.PolicyEndpoints.PolicyView;
import io.floegate.gateway.cli.client.GatewayClient;
import io.floegate.gateway.cli.client.Received;
import io.floegate.gateway.cli.client.Terminal;
import io.floegate.policy.PolicyBundle;
import java.nio.file.Path;
import java.util.Base64;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Internal
@Command(
        name = "policy",
        description = "Publish your own rules, and go back to earlier ones.",
        synopsisSubcommandLabel = "COMMAND")
public final class PolicyCommand {
    private final Terminal terminal;

    public PolicyCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    /** The gateway's own, which may be of another release than this program. */
    public static PolicyBundle builtInOf(GatewayClient gateway) {
        return PolicyBundle.of(Base64.getDecoder()
                .decode(gateway.call(PolicyEndpoints.SHOW_BUILT_IN).value().bundle()));
    }

    @Command(description = "Test and build a policy, and put it in force on every node in place of the present one.")
    void publish(
            @Parameters(
                            paramLabel = "DIR_OR_FILE_OR_BUNDLE",
                            description = "Rego, which takes opa on the PATH, or a built bundle.")
                    Path path) {
        GatewayClient gateway = terminal.connect();
        byte[] bundle = PolicyBuild.of(path, builtInOf(gateway)).bytes();
        showSwitch(gateway.call(
                PolicyEndpoints.PUBLISH, new NewPolicy(Base64.getEncoder().encodeToString(bundle))));
    }

    @Command(description = "Put an earlier policy back in force.")
    void rollback(
            @Parameters(paramLabel = "DIGEST", description = "From 'policy list'; its start will do. Or: built-in.")
                    String digest) {
        showSwitch(terminal.connect().call(PolicyEndpoints.ROLL_BACK, new PolicyRollback(digest)));
    }

    @Command(description = "List every policy that was put in force, oldest first.")
    void list() {
        Received<PolicyList> history = terminal.connect().call(PolicyEndpoints.LIST);
        terminal.show(
                history,
                all -> terminal.table(all.policies())
                        .column("TIME", PolicyActivation::time)
                        .column("BY", PolicyActivation::by)
                        .column("HOW", PolicyActivation::how)
                        .column("BUILT-IN RULES", PolicyActivation::policy, PolicyView::builtInRules)
                        .column("IN FORCE", PolicyActivation::inForce)
                        .column("DIGEST", PolicyActivation::policy, PolicyView::digest)
                        .print());
        history.value().policies().stream().filter(PolicyActivation::inForce).forEach(row -> warnIfOlder(row.policy()));
    }

    private void showSwitch(Received<PolicySwitch> reply) {
        terminal.show(reply, one -> {
            terminal.say("In force: " + one.policy().digest());
            terminal.say("To go back: floegate policy rollback " + one.previous());
        });
        warnIfOlder(reply.value().policy());
    }

    private void warnIfOlder(PolicyView policy) {
        if (policy.builtInRules().equals("older")) {
            terminal.warn("The policy in force rests on older built-in rules than the gateway's:"
                    + " publish its Rego again, or roll back to built-in");
        }
    }
}
