package io.floegate.gateway.audit.history;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.ActivityEvent;
import io.floegate.eventlog.event.Outcome;
import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Subject;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.api.AuditEndpoints.DecisionView;
import io.floegate.gateway.api.Documents;
import io.floegate.gateway.api.GrantEndpoints.Place;
import io.floegate.gateway.audit.Auditor;
import io.floegate.gateway.audit.Trail;
import io.floegate.gateway.enforce.GrantViews;
import io.floegate.gateway.enforce.input.RuleTexts;
import io.floegate.gateway.http.Refusal;
import io.floegate.projections.activity.ActivityView;
import io.floegate.projections.activity.Facets;
import io.floegate.projections.history.StoredHistory;
import io.floegate.projections.state.AccessState;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds a recorded decision, and tells it with the grants and roles of its time. */
@Internal
public record DecisionLookup(Trail trail, StoredHistory history, Auditor auditor) {

    private record Found(
            Decision decision,
            @Nullable Outcome outcome,
            @Nullable Integer status) {
        static Found of(Decision decision, ActivityView.Hit hit) {
            if (!decision.allowed() || !(hit.event() instanceof ActivityEvent.Attempted)) {
                return new Found(decision, null, null);
            }
            ActivityEvent.Concluded end = hit.outcome();
            return end == null
                    ? new Found(decision, Outcome.UNKNOWN, null)
                    : new Found(decision, end.outcome(), end.status());
        }
    }

    public DecisionView explain(Id id) {
        var found = new ArrayList<Found>();
        history.decisionsWith(id).forEach(decision -> found.add(new Found(decision, null, null)));
        found.removeIf(one -> !one.decision().id().equals(id));
        id.time()
                .filter(time -> found.isEmpty())
                .ifPresent(time -> trail.read(Trail.WITH_READS, view -> {
                    view.find(
                            List.of(Facets.ALL),
                            time,
                            time,
                            false,
                            second -> true,
                            hit -> hit.event()
                                    .decided()
                                    .filter(decision -> decision.id().equals(id))
                                    .ifPresent(decision -> found.add(Found.of(decision, hit))));
                    return found;
                }));
        return found.stream()
                .filter(one -> auditor.mayAudit(one.decision()))
                .min(Comparator.comparing(one -> one.outcome() == null))
                .map(this::describe)
                .orElseThrow(
                        () -> Refusal.notFound("No decision %.64s is on record in what you may audit".formatted(id)));
    }

    private DecisionView describe(Found found) {
        Decision decision = found.decision();
        Subject subject = decision.subject();

        List<Id> involved = decision.verdict().involvedGrants();
        AccessState then = history.at(decision.revision()).orElseGet(history::latest);
        return new DecisionView(
                decision.id().value(),
                decision.time(),
                subject.name(),
                subject.actor() == null ? null : subject.actor().name(),
                subject.job(),
                decision.action().name(),
                decision.revision(),
                decision.policy(),
                decision.action().targets().stream()
                        .map(Target::path)
                        .distinct()
                        .map(Place::of)
                        .toList(),
                GrantViews.verdictOf(decision, RuleTexts.obligations(then, decision, true)),
                found.outcome() == null ? null : found.outcome().label(),
                found.status(),
                Documents.texts(involved),
                new GrantProvenance(history, then).of(subject, involved.stream()));
    }
}
