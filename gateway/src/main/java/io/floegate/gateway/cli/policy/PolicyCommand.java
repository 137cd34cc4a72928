package io.floegate.gateway.cli.policy;

import static io.floegate.gateway.cli.client.GatewayClient.fields;
import static io.floegate.gateway.cli.client.GatewayClient.own;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.Internal;
import io.floegate.gateway.cli.client.GatewayClient;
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
                .decode(gateway.get(own("policy", "built-in")).path("bundle").asText()));
    }

    @Command(description = "Test and build a policy, and put it in force on every node in place of the present one.")
    void publish(
            @Parameters(
                            paramLabel = "DIR_OR_FILE_OR_BUNDLE",
                            description = "Rego, which takes opa on the PATH, or a built bundle.")
                    Path path) {
        GatewayClient gateway = terminal.connect();
        byte[] bundle = PolicyBuild.of(path, builtInOf(gateway)).bytes();
        showSwitch(gateway.send(
                "PUT", own("policy"), fields("bundle", Base64.getEncoder().encodeToString(bundle))));
    }

    @Command(description = "Put an earlier policy back in force.")
    void rollback(
            @Parameters(paramLabel = "DIGEST", description = "From 'policy list'; its start will do. Or: built-in.")
                    String digest) {
        showSwitch(terminal.connect().send("POST", own("policy", "rollback"), fields("digest", digest)));
    }

    @Command(description = "List every policy that was put in force, oldest first.")
    void list() {
        JsonNode history = terminal.connect().get(own("policy"));
        terminal.show(
                history,
                all -> terminal.table(
                        all.path("policies"),
                        "TIME=/time",
                        "BY=/by",
                        "HOW=/how",
                        "BUILT-IN RULES=/builtInRules",
                        "IN FORCE=/inForce",
                        "DIGEST=/digest"));
        history.path("policies").forEach(policy -> {
            if (policy.path("inForce").asBoolean()) {
                warnIfOlder(policy);
            }
        });
    }

    private void showSwitch(JsonNode policy) {
        terminal.show(policy, one -> {
            terminal.say("In force: " + one.path("digest").asText());
            terminal.say("To go back: floegate policy rollback "
                    + one.path("previous").asText());
        });
        warnIfOlder(policy);
    }

    private void warnIfOlder(JsonNode policy) {
        if (policy.path("builtInRules").asText().equals("older")) {
            terminal.warn("The policy in force rests on older built-in rules than the gateway's:"
                    + " publish its Rego again, or roll back to built-in");
        }
    }
}
