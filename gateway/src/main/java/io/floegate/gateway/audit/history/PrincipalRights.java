package io.floegate.gateway.audit.history;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.Subject;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.audit.AuditParameters;
import io.floegate.gateway.audit.Auditor;
import io.floegate.gateway.audit.log.AccessEntries;
import io.floegate.gateway.audit.log.Entry;
import io.floegate.gateway.enforce.Policies;
import io.floegate.gateway.enforce.Refusals;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Refusal;
import io.floegate.projections.history.AccessHistory;
import io.floegate.projections.state.AccessState;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What one principal held at a moment, and what everybody gained and lost between two. */
@Internal
public record PrincipalRights(Policies policies, AccessHistory history, Auditor auditor) {
    private static final int MAX_LISTED = 10_000;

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
            "clearance-ended");

    public ObjectNode of(AuditParameters query) {
        query.only("principal", "at");
        PointInTime moment = PointInTime.askedFor(policies, history, auditor, query);
        String name = query.required("principal");
        Subject subject = name.startsWith("group:")
                        && moment.state().principals().named(name).isEmpty()
                ? Subject.memberOf(name.substring("group:".length()))
                : moment.state()
                        .principals()
                        .named(name)
                        .map(moment.state()::subjectOf)
                        .orElseThrow(() -> Refusal.notFound(
                                "There was no principal '%.256s' at %s".formatted(name, moment.time())));
        List<Grant> grants = rolesOf(moment, subject).stream()
                .flatMap(moment.state().grants()::ofRole)
                .filter(grant -> shows(moment, grant))
                .toList();
        return moment.toJson()
                .put("principal", name)
                .put("truncated", grants.size() > MAX_LISTED)
                .<ObjectNode>set(
                        "grants",
                        sorted(grants.stream().limit(MAX_LISTED).map(grant -> describe(moment, subject, grant))))
                .set("unknown", Json.tree(moment.unknowns()));
    }

    public ObjectNode between(AuditParameters query) {
        query.only("from", "to");
        Instant from = query.time("from", auditor.now()).orElseThrow(() -> AuditParameters.missing("from"));
        Instant to = query.time("to", auditor.now()).orElse(auditor.now());
        if (from.isAfter(to)) {
            throw Refusal.badRequest("The first time must not be after the second");
        }
        ArrayNode other = Json.object().arrayNode();
        history.retrace(history.revisionAt(from), history.revisionAt(to), new AccessEntries(entry -> {
            if (other.size() < MAX_LISTED && auditor.mayAudit(entry.about())) {
                Optional.of(entry.toJson(decision -> AccessState.EMPTY))
                        .filter(json -> OTHER_EVENTS.contains(json.path("event").asText()))
                        .ifPresent(other::add);
            }
        }));
        var before = new PointInTime(policies, history, auditor, from);
        var after = new PointInTime(policies, history, auditor, to);
        ArrayNode gained = sorted(heldOnlyAt(after, before, (json, grant) -> {}));
        ArrayNode lost = sorted(
                heldOnlyAt(before, after, (json, grant) -> json.put("ended", howItEnded(history, after, grant))));
        ObjectNode json = Json.object()
                .put("truncated", Stream.of(gained, lost, other).anyMatch(list -> list.size() >= MAX_LISTED));
        json.setAll(Map.of("from", before.toJson(), "to", after.toJson()));
        return json.<ObjectNode>set("gained", gained)
                .<ObjectNode>set("lost", lost)
                .<ObjectNode>set("other", other)
                .set(
                        "unknown",
                        Json.tree(Stream.concat(
                                        Stream.of(
                                                "A right that both began and ended between the two moments is not listed; the log has it."),
                                        after.unknowns().stream())
                                .toList()));
    }

    /** Only grants that came or went, and the roles of those whose roles changed, need a look. */
    private Stream<ObjectNode> heldOnlyAt(PointInTime one, PointInTime other, BiConsumer<ObjectNode, Grant> more) {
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
                            .map(grant -> {
                                ObjectNode json = Json.object()
                                        .put("principal", subject.name())
                                        .setAll(describe(one, subject, grant));
                                more.accept(json, grant);
                                return json;
                            });
                })
                .limit(MAX_LISTED);
    }

    private static String howItEnded(AccessHistory history, PointInTime after, Grant grant) {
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
    private static ObjectNode describe(PointInTime moment, Subject subject, Grant grant) {
        ObjectNode json = moment.chains().of(subject, grant);
        if (!grant.denies()) {
            Entry.About about = Entry.About.of(moment.state(), grant.on());
            Need need = grant.refs().isEmpty()
                    ? Need.asked(grant.privilege(), null)
                    : Need.of(grant.privilege()).onRef(grant.refs().get(0));
            Decision decision = moment.decide(subject, new Target(about.path(), List.of(need), about.id()));
            json.put("effective", decision.allowed());
            decision.verdict().reasons().stream()
                    .findFirst()
                    .ifPresent(reason -> json.put("hindrance", Refusals.describe(decision, reason)));
        }
        return json;
    }

    private boolean shows(PointInTime moment, Grant grant) {
        return isLive(moment, grant) && auditor.mayAudit(Entry.About.of(moment.state(), grant.on()));
    }

    private static boolean isLive(PointInTime moment, Grant grant) {
        return moment.state().grants().get(grant.id()).isPresent() && grant.liveAt(moment.time());
    }

    private static Set<Id> rolesOf(PointInTime moment, Subject subject) {
        return GrantProvenance.granteesOf(subject).stream()
                .flatMap(grantee -> moment.state().roles().reachedBy(grantee).stream())
                .collect(Collectors.toSet());
    }

    private static ArrayNode sorted(Stream<ObjectNode> items) {
        return Json.object()
                .arrayNode()
                .addAll(items.sorted(Comparator.comparing(JsonNode::toString)).toList());
    }
}
