package io.floegate.gateway.audit.history;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Principal;
import io.floegate.eventlog.reader.LogReader;
import io.floegate.gateway.api.AuditEndpoints.IdlePrincipal;
import io.floegate.gateway.api.AuditEndpoints.Review;
import io.floegate.gateway.api.AuditEndpoints.ReviewQuery;
import io.floegate.gateway.api.AuditEndpoints.UnusedGrant;
import io.floegate.gateway.api.Documents;
import io.floegate.gateway.audit.AuditParameters;
import io.floegate.gateway.audit.Auditor;
import io.floegate.gateway.audit.Trail;
import io.floegate.gateway.audit.log.Entry;
import io.floegate.gateway.config.AccessFileWriter;
import io.floegate.gateway.enforce.GrantViews;
import io.floegate.projections.activity.Facets;
import io.floegate.projections.history.AccessHistory;
import io.floegate.projections.state.AccessState;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** Finds the grants and principals that nobody seems to need, and proposes the least grants for the traffic that there was. */
@Internal
public record AccessReview(Trail trail, Auditor auditor) {
    private static final int DEFAULT_DAYS = 30;

    public Review answer(ReviewQuery query) {
        Instant since = auditor.now()
                .minus(Duration.ofDays(
                        AuditParameters.count("days", query.days(), 36_500).orElse(DEFAULT_DAYS)));
        var uses = new HashMap<Id, Instant>();
        BiConsumer<Id, Instant> used = (id, time) -> uses.merge(id, time, (a, b) -> a.isAfter(b) ? a : b);
        var history =
                new AccessHistory(step -> Optional.ofNullable(step.change().decision())
                        .ifPresent(decision -> decision.usedIds().forEach(id -> used.accept(id, decision.time()))));
        try (var reader = new LogReader(trail.log())) {
            reader.readAccess(history);
        }
        var least = new LeastGrants(auditor);
        var unknowns = new ArrayList<>(List.of(
                "A grant that only made an entry show in a list is not counted as used.",
                "Storage keys count with all that they could do, since the gateway does not see what they did."));
        trail.read(Trail.WITH_READS, view -> {
            view.lastUses().forEach(used);
            view.find(
                    List.of(Facets.ALL),
                    since,
                    Instant.MAX,
                    false,
                    second -> true,
                    hit -> hit.event().decided().ifPresent(least::cover));
            return view.hasExpiredReads() && unknowns.add("Reads that have passed their retention are not counted.");
        });
        // Uses are known to the minute.
        Predicate<Id> idle = id -> uses.getOrDefault(id, Instant.MIN).isBefore(since.truncatedTo(ChronoUnit.MINUTES));
        AccessState state = auditor.state();
        List<UnusedGrant> unused = Documents.sorted(state.grants().byId().values().stream()
                .filter(grant -> !grant.denies()
                        && grant.liveAt(auditor.now())
                        && grant.liveAt(since)
                        && idle.test(grant.id())
                        && history.originOf(grant.id())
                                .filter(origin -> origin.by() != null
                                        || !state.roles()
                                                .get(grant.role())
                                                .orElseThrow()
                                                .isBuiltIn())
                                .filter(origin -> origin.at().isBefore(since))
                                .isPresent()
                        && auditor.mayAudit(Entry.About.of(state, grant.on())))
                .map(grant -> new UnusedGrant(GrantViews.of(state, grant), uses.get(grant.id()))));
        List<IdlePrincipal> idlePrincipals = state.principals().all().stream()
                .filter(principal -> idle.test(principal.id())
                        && principal.version().createdAt().isBefore(since)
                        && auditor.mayAudit(Entry.About.SERVICE))
                .sorted(Comparator.comparing(Principal::name))
                .map(principal -> new IdlePrincipal(principal.name(), uses.get(principal.id())))
                .toList();
        if (least.gone() > 0) {
            unknowns.add("The proposal leaves out %d requests to tables that are gone or were never there."
                    .formatted(least.gone()));
        }
        return new Review(since, unused, idlePrincipals, AccessFileWriter.yaml(least.file()), unknowns);
    }
}
