package io.floegate.gateway.trino;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.floegate.eventlog.model.Action;
import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.Peer;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Subject;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.enforce.Enforcer;
import io.floegate.gateway.enforce.Inquiry;
import io.floegate.gateway.enforce.MoveGains;
import io.floegate.gateway.enforce.Recorder;
import io.floegate.gateway.enforce.Refusals;
import io.floegate.gateway.enforce.input.RuleActions;
import io.floegate.gateway.enforce.input.TargetFacts;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.storage.Clearance;
import io.floegate.gateway.storage.Site;
import io.floegate.gateway.upstream.Inventory;
import io.floegate.gateway.upstream.MetadataReply;
import io.floegate.gateway.upstream.Sighting;
import io.floegate.projections.state.AccessState;
import io.vertx.core.Future;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Decides and records the questions of one request. Only a plain allow of a read comes from state that may lag: a write, a
 * refusal, an obligation and a list wait until the node has caught up.
 */
record TrinoDecisions(
        Enforcer enforcer,
        Recorder recorder,
        TrinoNames names,
        OpaRequest request,
        @Nullable Peer peer) {
    /** @param allowed false past the question's limit, whatever a published policy says */
    record Answer(Question question, Inquiry inquiry, Decision decision, boolean allowed) {
        /** Whether the gateway or the upstream hides anything from this user. */
        boolean hides() {
            return decision.verdict().obligations() != null
                    || !upstreamRestrictions().isMissingNode();
        }

        JsonNode upstreamRestrictions() {
            return Optional.ofNullable(question.seen())
                    .map(Sighting::metadata)
                    .map(MetadataReply::readRestrictions)
                    .orElse(MissingNode.getInstance());
        }
    }

    /** Fails with a 403 unless the cluster's principal is declared and not suspended. Nothing is asked of an upstream before. */
    Future<AccessState> requireEngine() {
        AccessState known = enforcer.lastKnown();
        return EventLoop.attempt(() -> ask(known, RuleActions::isEngine))
                .otherwise(false)
                .compose(isEngine -> isEngine
                        ? succeededFuture(known)
                        : enforcer.caughtUpForReading()
                                .compose(state -> ask(state, inquiry -> judge(inquiry, Question.HARMLESS)))
                                .compose(answer -> answer.allowed() ? succeededFuture(answer) : record(answer))
                                .map(answer -> answer.inquiry().state()));
    }

    Future<Answer> decide(Question question) {
        AccessState recent = enforcer.recent()
                .filter(state -> !question.writes() && agrees(question, state))
                .orElse(null);
        return recent == null
                ? decideCaughtUp(question)
                : ask(recent, inquiry -> judge(inquiry, question))
                        .compose(answer ->
                                answer.allowed() && !answer.hides() ? record(answer) : decideCaughtUp(question));
    }

    Future<Answer> decideCaughtUp(Question question) {
        return (question.writes() ? enforcer.caughtUp() : enforcer.caughtUpForReading())
                .compose(state -> {
                    if (!agrees(question, state)) {
                        throw Inventory.keepsChanging(question.path());
                    }
                    return ask(state, question.limit() == Question.Limit.NO_GAIN, inquiry -> judge(inquiry, question));
                })
                .compose(this::record);
    }

    String actionName() {
        return RuleActions.TRINO + request.operation();
    }

    private <T> Future<T> ask(AccessState state, Function<Inquiry, T> work) {
        return ask(state, false, work);
    }

    private <T> Future<T> ask(AccessState state, boolean asksMuch, Function<Inquiry, T> work) {
        Inquiry inquiry = enforcer.inquiry(state, names.subjectOf(request, state), enforcer.now(), peer);
        return inquiry.ask(asksMuch, () -> work.apply(inquiry.at(enforcer.now())));
    }

    private Answer judge(Inquiry inquiry, Question question) {
        Decision decision = inquiry.decide(new Action(actionName(), question.writes(), question.targets(), null));
        var answer = new Answer(question, inquiry, decision, decision.allowed());
        return !answer.allowed() || isWithinLimit(answer)
                ? answer
                : new Answer(
                        question,
                        inquiry,
                        inquiry.decide(new Action(actionName(), question.writes(), question.targetsPastLimit(), null)),
                        false);
    }

    private static boolean isWithinLimit(Answer answer) {
        Inquiry inquiry = answer.inquiry();
        return mayReadOverlaps(answer)
                && switch (answer.question().limit()) {
                    case NONE -> true;
                    case NO_OBLIGATIONS -> !answer.hides();
                    case NO_RULES ->
                        !answer.hides()
                                && !TargetFacts.gather(
                                                inquiry,
                                                answer.decision()
                                                        .action()
                                                        .targets()
                                                        .get(0),
                                                false)
                                        .rules()
                                        .standAt(inquiry.now());
                    case NO_GAIN ->
                        MoveGains.ofRename(inquiry, answer.decision()).isEmpty();
                    case NEVER -> false;
                };
    }

    /** As for storage keys: Trino can reach all files at a table's locations, and the table's manifests can name any of them. */
    private static boolean mayReadOverlaps(Answer answer) {
        Target target = answer.decision().action().targets().get(0);
        AccessState state = answer.inquiry().state();
        if (target.object() == null || !target.needs().contains(Need.of(Privilege.TABLE_READ_DATA))) {
            return true;
        }
        List<Target> all = new Site(
                        target.path(), target.object(), state.places().of(target.object()))
                .targets(state, List.of(Privilege.TABLE_READ_DATA));
        return all.size() == 1
                || answer.inquiry()
                        .decide(new Action(Clearance.ACTION, false, all, null))
                        .allowed();
    }

    /** A refusal of the cluster is no answer about its user. */
    private Future<Answer> record(Answer answer) {
        Decision decision = answer.decision();
        Subject engine = requireNonNull(decision.subject().actor());
        return recorder.recordAsRead(decision)
                .compose(recorded -> !Refusals.isOfCaller(decision.verdict())
                        ? succeededFuture(answer)
                        : answer.inquiry()
                                .ask(() -> RuleActions.isEngine(answer.inquiry()))
                                .compose(isEngine -> isEngine
                                        ? succeededFuture(answer)
                                        : failedFuture(Refusal.forbidden(
                                                        "The principal '%s' of this Trino cluster is suspended, or lacks SERVICE_ENFORCE_RESTRICTIONS on the service"
                                                                .formatted(engine.name()))
                                                .decidedBy(decision.id()))));
    }

    private static boolean agrees(Question question, AccessState state) {
        return question.seen() == null || question.seen().agreesWith(state, question.path());
    }
}
