package io.floegate.gateway.enforce;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.floegate.eventlog.event.AccessEvent.PolicyActivated;
import io.floegate.eventlog.model.Verdict;
import io.floegate.gateway.http.Outage;
import io.floegate.policy.PolicyBundle;
import io.floegate.policy.PolicyEngine;
import io.floegate.policy.PolicyException;
import io.floegate.projections.state.AccessState;
import java.util.Base64;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Gives each thread its own engine for the policy that a state names. Thread-safe. */
public final class Policies {
    private final Cache<String, Loaded> loaded =
            Caffeine.newBuilder().maximumSize(8).executor(Runnable::run).build();

    /** Builds engines ahead of need, because that takes too long to do on an event loop. */
    public void prepare(AccessState state, int engines) {
        Loaded policy = load(inForce(state));
        while (policy.built.get() < engines) {
            policy.spare.add(policy.build());
        }
    }

    static PolicyActivated inForce(AccessState state) {
        PolicyActivated policy = state.realm().policy();
        if (policy == null) {
            throw Outage.unavailable("The log holds no policy yet", null);
        }
        return policy;
    }

    Verdict evaluate(AccessState state, String input) {
        try {
            return PolicyResult.read(load(inForce(state)).engine().evaluate(input));
        } catch (PolicyException e) {
            throw Outage.unavailable("The policy gave no decision: " + e.getMessage(), e);
        }
    }

    private Loaded load(PolicyActivated policy) {
        return loaded.get(
                policy.digest(),
                digest -> new Loaded(PolicyBundle.of(Base64.getDecoder().decode(policy.bundle()))));
    }

    private static final class Loaded {
        private final PolicyBundle bundle;
        private final Queue<PolicyEngine> spare = new ConcurrentLinkedQueue<>();
        private final AtomicInteger built = new AtomicInteger();

        @SuppressWarnings("ThreadLocalUsage") // one for each bundle
        private final ThreadLocal<@Nullable PolicyEngine> own = new ThreadLocal<>();

        Loaded(PolicyBundle bundle) {
            this.bundle = bundle;
        }

        PolicyEngine engine() {
            PolicyEngine engine = own.get();
            if (engine == null || engine.broken()) {
                engine = Objects.requireNonNullElseGet(spare.poll(), this::build);
                own.set(engine);
            }
            return engine;
        }

        PolicyEngine build() {
            built.incrementAndGet();
            return new PolicyEngine(bundle);
        }
    }
}
