package io.floegate.gateway.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.floegate.eventlog.Internal;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The policy in force, and those before it. */
@Internal
public final class PolicyEndpoints {

    public static final Endpoint<Endpoint.None, PolicyList> LIST = Endpoint.get(
            "/policy",
            "listPolicies",
            Endpoint.None.class,
            PolicyList.class,
            "Every policy that was put in force, oldest first. Takes SERVICE_MANAGE_ACCESS");
    public static final Endpoint<NewPolicy, PolicySwitch> PUBLISH = Endpoint.put(
                    "/policy",
                    "publishPolicy",
                    NewPolicy.class,
                    PolicySwitch.class,
                    "Put a bundle in force on every node. Takes SERVICE_MANAGE_ACCESS")
            .described(
                    "400 if it fails to load, needs a built-in that is missing or not deterministic, or would lock out every administrator.");
    public static final Endpoint<PolicyRollback, PolicySwitch> ROLL_BACK = Endpoint.post(
            "/policy/rollback",
            "rollBackPolicy",
            PolicyRollback.class,
            200,
            PolicySwitch.class,
            "Put an earlier policy back in force, with the checks of publishing. Takes SERVICE_MANAGE_ACCESS");
    public static final Endpoint<Endpoint.None, BuiltInPolicy> SHOW_BUILT_IN = Endpoint.get(
            "/policy/built-in",
            "showBuiltInPolicy",
            Endpoint.None.class,
            BuiltInPolicy.class,
            "The bundle that this node's release ships with, to build own rules on");

    private PolicyEndpoints() {}

    public record NewPolicy(
            @Doc(value = "An OPA bundle built for Wasm", schema = "format: byte")
            String bundle) {}

    public record PolicyRollback(
            @Doc("A digest, a start that only one has, or built-in")
            String digest) {}

    public record PolicyView(
            String digest,
            boolean builtIn,

            @Doc(schema = "enum: [current, older, replaced]")
            String builtInRules) {}

    @Doc("Oldest first")
    public record PolicyList(List<PolicyActivation> policies) {}

    public record PolicyActivation(
            @JsonUnwrapped PolicyView policy,
            long revision,
            Instant time,
            @Nullable String by,

            @Doc(schema = "enum: [shipped, publish, rollback]")
            String how,

            boolean inForce) {}

    @Doc("The policy that is now in force")
    public record PolicySwitch(
            @JsonUnwrapped PolicyView policy,
            @Doc("The digest of the one before") String previous) {}

    @Doc("The built-in policy")
    public record BuiltInPolicy(
            String digest, @Doc(schema = "format: byte") String bundle) {}
}
