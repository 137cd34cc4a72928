package io.floegate.gateway.enforce;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Action;
import io.floegate.eventlog.model.CatalogSettings;
import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.model.Peer;
import io.floegate.eventlog.model.Subject;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.enforce.engine.RecentDecisions;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Outage;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.identity.Caller;
import io.floegate.projections.replica.Replica;
import io.floegate.projections.state.AccessState;
import io.vertx.core.Future;
import java.time.Clock;
import java.time.Instant;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides requests on state that is fresh enough: a read may be allowed from state that was current within the
 * staleness bound, while a write or a refusal first waits until the node has caught up. Thread-safe.
 */
public final class Enforcer {
    /** Each need is held against every grant and ref pattern. An insert has two or three. */
    private static final int FEW_NEEDS = 4;

    private final Replica replica;
    private final Policies policies;
    private final RecentDecisions decided = new RecentDecisions();
    private volatile Map<String, CatalogSettings> catalogs;
    private final Clock clock;
    private final boolean serveReadsWithoutKafka;
    private volatile boolean logAway;

    public Enforcer(
            Replica replica,
            Policies policies,
            Map<String, CatalogSettings> catalogs,
            Clock clock,
            boolean serveReadsWithoutKafka) {
        this.replica = replica;
        this.policies = policies;
        this.catalogs = Map.copyOf(catalogs);
        this.clock = clock;
        this.serveReadsWithoutKafka = serveReadsWithoutKafka;
    }

    public void adopt(Map<String, CatalogSettings> settings) {
        catalogs = Map.copyOf(settings);
    }

    public Future<Ruling> decide(Caller caller, Action action) {
        AccessState recent = action.writes() ? null : replica.current();
        if (recent == null || !caller.standsIn(recent)) {
            return decideCaughtUp(caller, action);
        }
        return rule(recent, caller, action)
                .compose(ruling ->
                        ruling.decision().allowed() ? succeededFuture(ruling) : decideCaughtUp(caller, action));
    }

    /** For a request whose answer may leave something out, which counts as a refusal. */
    public Future<Ruling> decideCaughtUp(Caller caller, Action action) {
        return (action.writes() ? caughtUp() : caughtUpForReading()).compose(state -> rule(state, caller, action));
    }

    /** For a read whose action depends on the state. */
    public Future<Ruling> decideCaughtUp(Caller caller, Function<Inquiry, Action> reading) {
        return caughtUpForReading()
                .compose(state -> ask(
                        state, caller, false, inquiry -> new Ruling(inquiry, inquiry.decide(reading.apply(inquiry)))));
    }

    /**
     * For a read whose action depends on the state. As any read, it may be allowed from recent state.
     *
     * @param question equal for reads that come to the same action in one state
     * @param complete whether an allow holds nothing back that a newer state might give
     */
    @Internal
    public Future<Ruling> decide(
            Caller caller, Object question, Function<Inquiry, Action> reading, Predicate<Decision> complete) {
        Supplier<Future<Ruling>> caughtUp =
                () -> caughtUpForReading().compose(state -> rule(state, caller, false, question, reading));
        AccessState recent = replica.current();
        return recent == null || !caller.standsIn(recent)
                ? caughtUp.get()
                : rule(recent, caller, false, question, reading)
                        .compose(ruling -> ruling.decision().allowed() && complete.test(ruling.decision())
                                ? succeededFuture(ruling)
                                : caughtUp.get());
    }

    /** The state from which a read may be allowed at once, if this node's is fresh enough. */
    @Internal
    public Optional<AccessState> recent() {
        return Optional.ofNullable(replica.current());
    }

    /** The state, with every change that was durable when this was called. */
    public Future<AccessState> caughtUp() {
        return LogFailures.resume(replica.caughtUp());
    }

    /** As {@link #caughtUp}, unless the operator chose to serve reads while Kafka is away. */
    public Future<AccessState> caughtUpForReading() {
        if (!serveReadsWithoutKafka) {
            return caughtUp();
        }
        Future<AccessState> asked = caughtUp().andThen(result -> logAway = result.failed());
        return logAway ? stateWithoutKafka() : asked.recover(failure -> stateWithoutKafka());
    }

    /** Whether reads are being served from a state that may be old. */
    @Internal
    public boolean servesWithoutKafka() {
        return logAway;
    }

    /** The operator's choice covers an outage, and not a node that the log itself has shut out. */
    private Future<AccessState> stateWithoutKafka() {
        AccessState state = replica.state();
        return replica.objection()
                .<Future<AccessState>>map(why -> failedFuture(Outage.unavailable(why, null)))
                .orElseGet(() -> succeededFuture(state));
    }

    /** The newest state that this node has, however old. Not for deciding. */
    public AccessState lastKnown() {
        return replica.state();
    }

    Inquiry inquiry(AccessState state, Caller caller, Instant now) {
        caller.secretEndIn(state).filter(end -> !end.isAfter(now)).ifPresent(end -> {
            throw Refusal.unauthenticated("The secret that the token was got with expired at " + end);
        });
        return new Inquiry(policies, state, caller.subjectIn(state), now, catalogs, caller.peer());
    }

    /** A question that an engine, which is that peer, asks about one of its users. */
    @Internal
    public Inquiry inquiry(AccessState state, Subject subject, Instant now, @Nullable Peer peer) {
        return new Inquiry(policies, state, subject, now, catalogs, peer);
    }

    /** A question about somebody who is not calling now. */
    @Internal
    public Inquiry inquiry(AccessState state, Subject subject, Instant now) {
        return new Inquiry(policies, state, subject, now, catalogs);
    }

    public Instant now() {
        return clock.instant();
    }

    /** The inquiry is made when its turn comes, so that a grant cannot be used after it has expired. */
    <T> Future<T> ask(AccessState state, Caller caller, boolean asksMuch, Function<Inquiry, T> work) {
        return policies.run(state, caller.principal(), asksMuch, () -> work.apply(inquiry(state, caller, now())));
    }

    private Future<Ruling> rule(AccessState state, Caller caller, Action action) {
        int needs = 0;
        for (Target target : action.targets()) {
            needs += target.needs().size();
        }
        int placements = action.placements() == null ? 0 : action.placements().size();
        return rule(state, caller, needs > FEW_NEEDS || placements > FEW_NEEDS, action, inquiry -> action);
    }

    private Future<Ruling> rule(
            AccessState state, Caller caller, boolean asksMuch, Object question, Function<Inquiry, Action> action) {
        return EventLoop.attempt(() -> {
            Inquiry atOnce = inquiry(state, caller, now());
            Decision known = decided.find(atOnce, question);
            return known != null
                    ? succeededFuture(new Ruling(atOnce, known))
                    : ask(state, caller, asksMuch, inquiry -> {
                        Decision decision = inquiry.decide(action.apply(inquiry));
                        if (!policies.readsClock(state)) {
                            decided.keep(inquiry, question, decision);
                        }
                        return new Ruling(inquiry, decision);
                    });
        });
    }
}
