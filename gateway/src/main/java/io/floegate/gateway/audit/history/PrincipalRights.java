package io.floegate.gateway.audit.history;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.Role;
import io.floegate.eventlog.model.Subject;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.api.AuditEndpoints.AccessDiff;
import io.floegate.gateway.api.AuditEndpoints.DiffQuery;
import io.floegate.gateway.api.AuditEndpoints.HeldGrant;
import io.floegate.gateway.api.AuditEndpoints.Holdings;
import io.floegate.gateway.api.AuditEndpoints.HoldingsQuery;
import io.floegate.gateway.api.Documents;
import io.floegate.gateway.audit.AuditParameters;
import io.floegate.gateway.audit.Auditor;
import io.floegate.gateway.audit.log.AccessEntries;
import io.floegate.gateway.audit.log.AccessFacets;
import io.floegate.gateway.audit.log.Entry;
import io.floegate.gateway.audit.log.EntryKind;
import io.floegate.gateway.enforce.Policies;
import io.floegate.gateway.enforce.Refusals;
import io.floegate.gateway.enforce.input.RuleTexts;
import io.floegate.gateway.http.Refusal;
import io.floegate.projections.activity.Facets;
import io.floegate.projections.history.StoredHistory;
import io.floegate.projections.state.AccessState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one principal held at a moment, and what everybody gained and lost between two. */
@Internal
public record PrincipalRights(Policies policies, StoredHistory history, Auditor auditor) {
    private static final int MAX_LISTED = 10_000;
    private static final String ROLE = "role:";

    /** They change access without a grant changing hands. */
    private static final Set<String> OTHER_EVENTS = Set.of(
            "inheritance-set",
            "policy-activated",
            "stopped",
            "resumed",
            "object-moved",
            "principal-updated",
            "catalog-pinned",
            "tagged",
            "untagged",
            "lineage-set",
            "lineage-removed",
            "tag-restricted",
            "tag-unrestricted",
            "cleared",
            "clearance-ended",
            "mask-added",
            "mask-removed",
            "filter-added",
            "filter-removed");

    /** These make most of a log. */
    private static final Set<EntryKind> WITHOUT_OTHER_EVENTS =
            Set.of(EntryKind.TOKEN, EntryKind.GRANT, EntryKind.DENY, EntryKind.REVOKE);

    public Holdings of(HoldingsQuery query) {

        PointInTime moment = PointInTime.askedFor(policies, history, auditor, query.at());
        String name = query.principal();
        Optional<Role> role =
                name.startsWith(ROLE) && moment.state().principals().named(name).isEmpty()
                        ? moment.state().roles().named(null, name.substring(ROLE.length()))
                        : Optional.empty();
        Subject subject = role.isPresent() ? Subject.of(Id.random(), name, List.of()) : subjectNamed(moment, name);
        Set<Id> roles = role.map(own -> Stream.concat(
                                Stream.of(own.id()), moment.state().roles().assignedTo(Grantee.role(own.id())).stream())
                        .collect(Collectors.toSet()))
                .orElseGet(() -> rolesOf(moment, subject));
        List<Grant> all = roles.stream()
                .flatMap(moment.state().grants()::ofRole)
                .filter(grant -> auditor.mayAudit(Entry.About.of(moment.state(), grant.on()), moment.time()))
                .toList();
        List<Grant> live = all.stream().filter(grant -> isLive(moment, grant)).toList();
        List<HeldGrant> later = Documents.sorted(all.stream()
                .filter(grant -> grant.notBefore() != null && grant.notBefore().isAfter(moment.time()))
                .limit(MAX_LISTED)
                .map(grant -> moment.chains().of(subject, grant)));
        // What a role's grants are worth depends on its holder's other roles.
        Function<Grant, HeldGrant> described =
                grant -> role.isPresent() ? moment.chains().of(subject, grant) : describe(moment, subject, grant);
        return new Holdings(
                moment.describe(),
                name,
                live.size() > MAX_LISTED || later.size() == MAX_LISTED,
                Documents.sorted(live.stream().limit(MAX_LISTED).map(described)),
                later.isEmpty() ? null : later,
                unknownsAbout(moment));
    }

    private static Subject subjectNamed(PointInTime moment, String name) {
        return name.startsWith("group:")
                        && moment.state().principals().named(name).isEmpty()
                ? Subject.memberOf(name.substring("group:".length()))
                : moment.state()
                        .principals()
                        .named(name)
                        .map(moment.state()::subjectOf)
                        .orElseThrow(() -> Refusal.notFound(
                                "There was no principal '%.256s' at %s".formatted(name, moment.time())));
    }

    public AccessDiff between(DiffQuery query) {

        Instant from = AuditParameters.time("from", query.from(), auditor.now()).orElseThrow();
        Instant to = AuditParameters.time("to", query.to(), auditor.now()).orElse(auditor.now());
        if (from.isAfter(to)) {
            throw Refusal.badRequest("The first time must not be after the second");
        }
        var other = new ArrayList<JsonNode>();
        history.find(
                AccessFacets.of(kind -> !WITHOUT_OTHER_EVENTS.contains(kind), Set.of(Facets.ALL)),
                history.revisionAt(from),
                history.revisionAt(to),
                false,
                second -> other.size() < MAX_LISTED,
                new AccessEntries(entry -> {
                    if (other.size() < MAX_LISTED && auditor.mayAudit(entry.about(), entry.time())) {
                        Optional.of(entry.toJson(decision -> AccessState.EMPTY))
                                .filter(json ->
                                        OTHER_EVENTS.contains(json.path("event").asText()))
                                .ifPresent(other::add);
                    }
                }));
        var before = new PointInTime(policies, history, auditor, from);
        var after = new PointInTime(policies, history, auditor, to);
        List<HeldGrant> gained = Documents.sorted(heldOnlyAt(after, before, grant -> null));
        List<HeldGrant> lost = Documents.sorted(heldOnlyAt(before, after, grant -> howItEnded(history, after, grant)));
        return new AccessDiff(
                Stream.of(gained, lost, other).anyMatch(list -> list.size() >= MAX_LISTED),
                before.describe(),
                after.describe(),
                gained,
                lost,
                other,
                Stream.concat(
                                Stream.of(
                                        "A right that both began and ended between the two moments is not listed; the log has it."),
                                after.unknowns().stream())
                        .toList());
    }

    private static List<String> unknownsAbout(PointInTime moment) {

        List<String> unknowns = moment.unknowns();
        if (!moment.state().readRules().isEmpty()) {
            unknowns.add(
                    "Masks and row filters are shown only with a grant on the table itself. 'audit who-can' shows them for any table.");
        }
        return unknowns;
    }

    /** Only grants that came or went, and the roles of those whose roles changed, need a look. */
    private Stream<HeldGrant> heldOnlyAt(PointInTime one, PointInTime other, Function<Grant, @Nullable String> ended) {
        Map<Id, List<Grant>> fresh = one.state().grants().byId().values().stream()
                .filter(grant -> isLive(one, grant) && !isLive(other, grant))
                .collect(Collectors.groupingBy(Grant::role));
        return Stream.concat(
                        one.state().principals().all().stream().map(one.state()::subjectOf),
                        one.state().roles().groups().map(Subject::memberOf))
                .sorted(Comparator.comparing(Subject::name))
                .flatMap(subject -> {
                    Set<Id> otherRoles = rolesOf(
                            other,
                            other.state()
                                    .principals()
                                    .get(subject.principal())
                                    .map(other.state()::subjectOf)
                                    .orElse(
                                            one.state()
                                                            .principals()
                                                            .get(subject.principal())
                                                            .isPresent()
                                                    ? Subject.of(subject.principal(), subject.name(), List.of())
                                                    : subject));
                    return rolesOf(one, subject).stream()
                            .flatMap(role -> otherRoles.contains(role)
                                    ? fresh.getOrDefault(role, List.of()).stream()
                                    : one.state().grants().ofRole(role))
                            .filter(grant -> shows(one, grant))
                            .map(grant -> describe(one, subject, grant).heldBy(subject.name(), ended.apply(grant)));
                })
                .limit(MAX_LISTED);
    }

    private static String howItEnded(StoredHistory history, PointInTime after, Grant grant) {
        if (grant.expiresAt() != null
                && !grant.expiresAt().isAfter(after.time())
                && history.revocationOf(grant.id())
                        .filter(origin -> origin.at().isBefore(grant.expiresAt()))
                        .isEmpty()) {
            return "expired";
        }
        return history.revocationOf(grant.id())
                .filter(origin -> origin.revision() <= after.state().revision())
                .map(origin -> "revoked by %s at %s"
                        .formatted(Objects.requireNonNullElse(origin.by(), "the gateway"), origin.at()))
                .orElse(isLive(after, grant) ? "the role was taken away" : "its object or its role is gone");
    }

    /** An allow that a deny, a stop or an environment made useless says so. */
    private static HeldGrant describe(PointInTime moment, Subject subject, Grant grant) {
        HeldGrant held = moment.chains().of(subject, grant);
        if (grant.denies()) {
            return held;
        }
        Entry.About about = Entry.About.of(moment.state(), grant.on());
        Need need = grant.refs().isEmpty()
                ? Need.asked(grant.privilege(), null)
                : Need.of(grant.privilege()).onRef(grant.refs().get(0));
        Decision decision = moment.decide(subject, new Target(about.path(), List.of(need), about.id()));
        return held.judged(
                        decision.allowed(),
                        decision.verdict().reasons().stream()
                                .findFirst()
                                .map(reason -> Refusals.describe(decision, reason))
                                .orElse(null))
                .boundBy(RuleTexts.obligations(moment.state(), decision, true));
    }

    private boolean shows(PointInTime moment, Grant grant) {
        return isLive(moment, grant) && auditor.mayAudit(Entry.About.of(moment.state(), grant.on()), moment.time());
    }

    private static boolean isLive(PointInTime moment, Grant grant) {
        return moment.state().grants().get(grant.id()).isPresent() && grant.liveAt(moment.time());
    }

    private static Set<Id> rolesOf(PointInTime moment, Subject subject) {
        return GrantProvenance.granteesOf(subject).stream()
                .flatMap(grantee -> moment.state().roles().reachedBy(grantee).stream())
                .collect(Collectors.toSet());
    }
}
