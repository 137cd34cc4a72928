package io.floegate.gateway.proxy;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.ErrorAnswer;
import io.floegate.eventlog.event.ObjectChange;
import io.floegate.eventlog.event.Outcome;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Location;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Target;
import io.floegate.eventlog.model.Verdict;
import io.floegate.gateway.enforce.Enforcer;
import io.floegate.gateway.enforce.LocationGuard;
import io.floegate.gateway.enforce.MoveGains;
import io.floegate.gateway.enforce.Permit;
import io.floegate.gateway.enforce.Recorder;
import io.floegate.gateway.enforce.Refusals;
import io.floegate.gateway.enforce.Ruling;
import io.floegate.gateway.http.Errors;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.identity.Caller;
import io.floegate.gateway.operation.Operation;
import io.floegate.gateway.operation.Route;
import io.floegate.gateway.operation.Step;
import io.floegate.gateway.storage.Site;
import io.floegate.gateway.upstream.Inventory;
import io.floegate.gateway.upstream.Sighting;
import io.floegate.gateway.upstream.Upstreams;
import io.floegate.projections.state.AccessState;
import io.floegate.projections.state.Binding;
import io.vertx.core.Future;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides an operation and records the decision. Rights are on objects and requests name only names, so where the
 * answer depends on it, the upstream is first asked what a name holds.
 */
@Internal
public final class Admission {
    private static final int TRIES = 4;

    private final Upstreams upstreams;
    private final Enforcer enforcer;
    private final Recorder recorder;
    private final EmptyLeftovers emptied;

    Admission(Upstreams upstreams, Enforcer enforcer, Recorder recorder, EmptyLeftovers emptied) {
        this.emptied = emptied;
        this.upstreams = upstreams;
        this.enforcer = enforcer;
        this.recorder = recorder;
    }

    /** Gives the reply, or the refusal, the id of the permit's decision, unless it has a later one. */
    public static Future<Reply> underDecision(Permit permit, Supplier<Future<Reply>> work) {
        Id id = permit.decision().id();
        return EventLoop.attempt(work)
                .otherwise(failure -> Errors.reply(
                        failure instanceof Refusal refusal && refusal.decision().isEmpty()
                                ? refusal.decidedBy(id)
                                : failure))
                .map(reply -> reply.headers().containsKey(Reply.DECISION_HEADER) ? reply : reply.decidedBy(id));
    }

    Future<Permit> admit(Caller caller, Operation operation) {
        return admit(caller, operation, Map.of(), TRIES);
    }

    private Future<Permit> admit(Caller caller, Operation operation, Map<ObjectPath, Sighting> seen, int tries) {
        Future<Ruling> decided = operation.route().answer().isList()
                ? enforcer.decideCaughtUp(caller, operation.action())
                : enforcer.decide(caller, operation.action()).compose(ruling -> weighMove(operation, ruling));
        return decided.compose(ruling -> {
            List<Location> closed = LocationGuard.refusedForLeftovers(
                            ruling.decision().verdict())
                    .toList();
            return closed.isEmpty() || tries == 0
                    ? settle(caller, operation, ruling, seen, tries)
                    : emptied.release(upstreams.of(operation.path()), closed, false)
                            .compose(freed -> freed
                                    ? admit(caller, operation, seen, tries - 1)
                                    : settle(caller, operation, ruling, seen, tries));
        });
    }

    private static Future<Ruling> weighMove(Operation operation, Ruling ruling) {
        return operation.route() == Route.RENAME_TABLE || operation.route() == Route.RENAME_VIEW
                ? ruling.inquiry().ask(true, () -> MoveGains.weigh(ruling))
                : succeededFuture(ruling);
    }

    private Future<Permit> settle(
            Caller caller, Operation operation, Ruling ruling, Map<ObjectPath, Sighting> seen, int tries) {
        // Only for a report does the answer take another question to the policy.
        return (operation.route() == Route.REPORT_METRICS
                        ? ruling.inquiry().ask(() -> inDoubt(operation, ruling))
                        : succeededFuture(inDoubt(operation, ruling)))
                .compose(doubts -> settle(caller, operation, ruling, doubts, seen, tries));
    }

    private Future<Permit> settle(
            Caller caller,
            Operation operation,
            Ruling ruling,
            List<ObjectPath> doubts,
            Map<ObjectPath, Sighting> seen,
            int tries) {
        List<ObjectPath> open = doubts.stream()
                .filter(path -> !(seen.containsKey(path) && seen.get(path).agreesWith(ruling.state(), path)))
                .toList();
        if (open.isEmpty()) {
            return record(operation, ruling, seen);
        }
        Future<Map<ObjectPath, Sighting>> looked =
                tries == 0 ? failedFuture(Inventory.keepsChanging(open.get(0))) : identify(open, seen);
        return looked.compose(
                found -> open.stream()
                                .allMatch(
                                        path -> requireNonNull(found.get(path)).agreesWith(ruling.state(), path))
                        ? record(operation, ruling, found)
                        : admit(caller, operation, found, tries - 1),
                failure -> recordThenFail(operation, ruling, Outcome.NOT_FORWARDED, failure));
    }

    private List<ObjectPath> inDoubt(Operation operation, Ruling ruling) {
        Verdict verdict = ruling.decision().verdict();
        if (upstreams.find(operation.path().catalog()).isEmpty() || Refusals.isOfCaller(verdict)) {
            return List.of();
        }
        if (verdict.allowed()) {
            return switch (operation.route()) {
                // A load is checked on its reply.
                case LOAD_TABLE, LOAD_VIEW -> List.of();
                case LOAD_CREDENTIALS, SIGN_REQUEST ->
                    hasKnownPlace(operation, ruling) ? List.of() : operation.objects();
                // The reply to a HEAD has no body, so its 404 could be anybody's.
                case NAMESPACE_EXISTS -> List.of(operation.path());
                case REPORT_METRICS -> mayReportUnseen(operation, ruling) ? List.of() : operation.objects();
                default ->
                    operation.objects().stream()
                            .filter(path -> !assertsBinding(operation, ruling.state(), path))
                            .toList();
            };
        }
        // Engines probe before they create, and take only a 404 for "not there".
        List<Target> targets = operation.action().targets();
        Stream<ObjectPath> hidden =
                verdict.hidden().stream().map(index -> targets.get(index).path());
        return Stream.concat(beforeFirstHidden(operation, verdict), hidden.filter(path -> mayBeAnother(ruling, path)))
                .filter(path -> path.depth() > 1)
                .distinct()
                .toList();
    }

    /** A refusal names the first target that is hidden or missing, whichever it is, so that the two look alike. */
    private static Stream<ObjectPath> beforeFirstHidden(Operation operation, Verdict verdict) {
        List<Target> targets = operation.action().targets();
        return targets.stream()
                .limit(verdict.hidden().stream().min(Integer::compare).orElse(targets.size()))
                .map(Target::path);
    }

    /**
     * Upstreams take a report for any name, which would tell a missing table from a hidden one. A creator's report may
     * come before its table, and a creator can find out which names are taken anyway.
     */
    private static boolean mayReportUnseen(Operation operation, Ruling ruling) {
        ObjectPath table = operation.path();
        return ruling.state().bindings().at(table).isPresent()
                || ruling.inquiry()
                        .filter(operation.action().name())
                        .test(Target.of(table.parent(), Privilege.TABLE_CREATE));
    }

    /** A staged table is not upstream yet. Signing happens for every file, which is too often to ask the upstream each time. */
    private static boolean hasKnownPlace(Operation operation, Ruling ruling) {
        AccessState state = ruling.state();
        return state.bindings()
                .at(operation.path())
                .map(bound -> operation.route() == Route.SIGN_REQUEST
                        && !state.places().of(bound.id()).isEmpty())
                .orElseGet(() -> Site.stagedBy(
                                state,
                                operation.path(),
                                ruling.decision().subject().principal(),
                                ruling.decision().time())
                        .isPresent());
    }

    private static boolean mayBeAnother(Ruling ruling, ObjectPath path) {
        return path.kind().hasIdentity() && ruling.inquiry().dependsOnIdentityOf(path);
    }

    /** A commit that asserts the UUID which was decided on needs no look-up: the upstream checks it. */
    private static boolean assertsBinding(Operation operation, AccessState state, ObjectPath path) {
        return state.bindings()
                .at(path)
                .filter(binding -> operation.steps().stream()
                        .anyMatch(step ->
                                step.path().equals(path) && binding.uuid().equals(step.claimedUuid())))
                .isPresent();
    }

    private Future<Map<ObjectPath, Sighting>> identify(List<ObjectPath> paths, Map<ObjectPath, Sighting> seen) {
        var found = new HashMap<>(seen);
        return Future.all(paths.stream()
                        .map(path -> upstreams
                                .of(path)
                                .inventory()
                                .identify(path)
                                .map(sighting -> found.put(path, sighting)))
                        .toList())
                .map(found);
    }

    private Future<Permit> record(Operation operation, Ruling ruling, Map<ObjectPath, Sighting> seen) {
        boolean mayBeNew = operation.steps().stream().anyMatch(step -> step.type() == Step.Type.OVERWRITE);
        Optional<ObjectPath> missing = seen.isEmpty() || mayBeNew
                ? Optional.empty()
                : beforeFirstHidden(operation, ruling.decision().verdict())
                        .filter(path -> isMissing(operation.route(), seen.get(path)))
                        .findFirst();
        if (missing.isEmpty()) {
            return recorder.permit(ruling, changes(operation, ruling), operation.idempotency());
        }
        Refusal notThere =
                Refusal.missing(missing.get()).decidedBy(ruling.decision().id());
        return recordThenFail(operation, ruling, Outcome.REJECTED, notThere)
                .recover(failure -> failedFuture(failure instanceof Refusal ? notThere : failure));
    }

    /** To the routes of one kind of table, a table of the other kind is not there. */
    private static boolean isMissing(Route route, @Nullable Sighting seen) {
        return seen != null && (!seen.exists() || (seen.uuid() != null && seen.isGeneric() != route.isGeneric()));
    }

    /** A refusal stays a refusal, whatever else went wrong. */
    private Future<Permit> recordThenFail(Operation operation, Ruling ruling, Outcome outcome, Throwable failure) {
        return recorder.permit(ruling, changes(operation, ruling), operation.idempotency())
                .compose(permit -> {
                    if (operation.action().writes()) {
                        recorder.conclude(
                                permit,
                                outcome,
                                null,
                                List.of(),
                                operation.idempotency() != null && failure instanceof Refusal refusal
                                        ? new ErrorAnswer(refusal.status(), refusal.type())
                                        : null);
                    }
                    return failedFuture(
                            failure instanceof Refusal refusal
                                    ? refusal.decidedBy(permit.decision().id())
                                    : failure);
                });
    }

    private static List<ObjectChange> changes(Operation operation, Ruling ruling) {
        return operation.steps().stream()
                .map(step -> changeOf(step, ruling.state()))
                .toList();
    }

    /** With the UUID of the object that is changed, or the one that a create asks for. */
    static ObjectChange changeOf(Step step, AccessState state) {
        return step.type() == Step.Type.CREATE || step.type() == Step.Type.STAGE
                ? step.change()
                : step.change()
                        .withUuid(state.bindings()
                                .at(step.path())
                                .map(Binding::uuid)
                                .orElse(null));
    }
}
