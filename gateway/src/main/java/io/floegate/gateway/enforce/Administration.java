package io.floegate.gateway.enforce;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.Change;
import io.floegate.eventlog.event.Outcome;
import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.model.Id;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.identity.Caller;
import io.floegate.projections.replica.Proposal;
import io.floegate.projections.replica.Replica;
import io.floegate.projections.state.AccessState;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;

/**
 * Runs administrative calls. A call is a function of an {@link Authority}: it requires what it needs, and may throw a
 * {@link Refusal}. Thread-safe; callbacks run on the caller's event loop.
 */
public final class Administration {
    private final Replica replica;
    private final Enforcer enforcer;
    private final Recorder recorder;

    public Administration(Replica replica, Enforcer enforcer, Recorder recorder) {
        this.replica = replica;
        this.enforcer = enforcer;
        this.recorder = recorder;
    }

    /** Answers a question on caught-up state, and records the decision as a read. */
    public <T> Future<Decided<T>> inspect(Caller caller, String actionName, Function<Authority, T> call) {
        return enforcer.caughtUp()
                .compose(state -> enforcer.ask(
                        state, caller, false, inquiry -> Run.of(new Authority(inquiry, actionName, false), call)))
                .compose(run -> recorder.record(run.ruling(), List.of()).compose(recorded -> run.result()));
    }

    /**
     * Tries a change without making it, so that the upstream is asked only for someone with the authority. A refusal is
     * recorded as a denied attempt.
     */
    public <T> Future<Decided<T>> rehearse(Caller caller, String actionName, Function<Authority, T> call) {
        return enforcer.caughtUp()
                .compose(state -> enforcer.ask(
                        state, caller, false, inquiry -> Run.of(new Authority(inquiry, actionName, true), call)))
                .compose(this::finish);
    }

    /**
     * Makes a change out of the events that the call emits. The call runs on the sequencer, and again after a lost race,
     * so it must be quick and have no other effect. The future completes when the change is final on every node.
     */
    public <T> Future<Decided<T>> change(Caller caller, String actionName, Function<Authority, T> call) {
        CompletableFuture<Run<T>> sequenced = replica.submit((state, now) -> {
            var authority = new Authority(enforcer.inquiry(state, caller, now), actionName, true);
            Run<T> run = Run.of(authority, call);
            if (run.result().failed()) {
                return new Proposal<>(null, run);
            }
            return new Proposal<>(new Change(Id.random(), run.decision(), authority.events()), run);
        });
        return LogFailures.resume(sequenced).compose(run -> {
            if (run.result().succeeded()) {
                recorder.changed(run.decision(), run.authority().events());
            }
            return finish(run);
        });
    }

    /** Records what the gateway itself found out, such as a table's identity. Without events, nothing is written. */
    public Future<AccessState> note(Function<AccessState, List<AccessEvent>> findings) {
        CompletableFuture<Boolean> sequenced = replica.submit((state, now) -> {
            List<AccessEvent> events = findings.apply(state);
            return new Proposal<>(events.isEmpty() ? null : Change.byGateway(events), true);
        });
        return LogFailures.resume(sequenced).map(done -> replica.state());
    }

    /** The state, with every change that was durable when this was called. */
    @Internal
    public Future<AccessState> caughtUp() {
        return enforcer.caughtUp();
    }

    @Internal
    public Instant now() {
        return enforcer.now();
    }

    /** A change that fails is on the record as an attempt: denied by the policy, or else rejected for what it asked. */
    private <T> Future<Decided<T>> finish(Run<T> run) {
        Decision decision = run.decision();
        if (run.result().succeeded()) {
            return run.result();
        }
        return recorder.record(run.ruling(), List.of()).compose(recorded -> {
            if (decision.allowed()) {
                recorder.conclude(decision, Outcome.REJECTED);
            }
            return run.result();
        });
    }

    /** @param result is complete */
    private record Run<T>(Authority authority, Decision decision, Future<Decided<T>> result) {
        Ruling ruling() {
            return new Ruling(authority.inquiry(), decision);
        }

        static <T> Run<T> of(Authority authority, Function<Authority, T> call) {
            try {
                T value = call.apply(authority);
                Decision decision = authority
                        .decision()
                        .filter(Decision::allowed)
                        .orElseThrow(() ->
                                new IllegalStateException("An administrative call ended without the policy's consent"));
                return new Run<>(authority, decision, succeededFuture(new Decided<>(value, decision.id())));
            } catch (Refusal refusal) {
                Decision decision = authority.decision().orElseThrow(() -> refusal);
                return new Run<>(authority, decision, failedFuture(refusal.decidedBy(decision.id())));
            }
        }
    }
}
