package io.floegate.gateway.audit.history;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.CatalogSettings;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.Preset;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Role;
import io.floegate.eventlog.model.Securable;
import io.floegate.eventlog.model.Shadow;
import io.floegate.eventlog.model.Subject;
import io.floegate.eventlog.model.Target;
import io.floegate.eventlog.model.Verdict;
import io.floegate.gateway.audit.AuditParameters;
import io.floegate.gateway.audit.Auditor;
import io.floegate.gateway.audit.log.Entry;
import io.floegate.gateway.enforce.Abilities;
import io.floegate.gateway.enforce.GrantJson;
import io.floegate.gateway.enforce.Inquiry;
import io.floegate.gateway.enforce.Policies;
import io.floegate.gateway.http.Json;
import io.floegate.projections.history.AccessHistory;
import io.floegate.projections.state.AccessState;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** All access to one object at a moment: who could do what, and the grants and denies behind that. */
@Internal
public record ObjectAccess(Policies policies, AccessHistory history, Auditor auditor) {
    private static final int MAX_ASKED = 1000;
    private static final Set<String> NO_RIGHT = Set.of("no-grant", "expired");

    public ObjectNode answer(AuditParameters query) {
        query.only("on", "kind", "at");
        PointInTime moment = PointInTime.askedFor(policies, history, auditor, query);
        Target object = new NamedObject(auditor).at(moment, query);
        AccessState state = moment.state();
        Optional<Securable> own = object.path().kind().holdsOthers()
                ? state.securableAt(object.path())
                : Optional.ofNullable(object.object()).map(Securable.Entity::new);
        List<Grant> onPath = Stream.concat(
                        IntStream.range(0, object.path().depth())
                                .mapToObj(depth ->
                                        new Securable.Container(object.path().ancestor(depth))),
                        own.stream())
                .flatMap(state.grants()::on)
                .filter(grant -> grant.expiresAt() == null || grant.expiresAt().isAfter(moment.time()))
                .toList();

        List<Subject> candidates =
                candidates(moment, onPath).limit(MAX_ASKED + 1).toList();
        var involved = new HashSet<Grant>();
        List<ObjectNode> holders = candidates.stream()
                .limit(MAX_ASKED)
                .flatMap(subject -> holder(moment, subject, object, involved).stream())
                .toList();
        // What stands above the object is shown to an auditor of the object alone only where it decided something.
        Stream<Grant> shown = Stream.concat(
                        involved.stream(),
                        onPath.stream()
                                .filter(grant -> grant.privilege()
                                                .grantableOn(object.path().kind())
                                        && !grant.on().equals(Securable.SERVICE)
                                        && auditor.mayAudit(Entry.About.of(state, grant.on()))))
                .distinct();

        ObjectNode json = moment.toJson().setAll(GrantJson.place(object.path()));
        json.put("inherits", own.map(on -> !state.grants().cutOff(on)).orElse(true))
                .put(
                        "shadowUntil",
                        shadowOver(object)
                                .map(shadow -> shadow.until().toString())
                                .orElse(null))
                .put("truncated", candidates.size() > MAX_ASKED);
        json.putArray("holders").addAll(holders);
        json.putArray("grants")
                .addAll(shown.map(grant -> describe(moment, grant))
                        .sorted(Comparator.comparing(JsonNode::toString))
                        .toList());
        json.set(
                "grantable",
                Json.tree(Abilities.on(object.path().kind(), List.of()).stream()
                        .map(Need::privilege)
                        .toList()));
        state.tags().carriedBy(object.path(), object.object()).stream()
                .distinct()
                .sorted()
                .map(tag -> Json.object()
                        .put("name", tag.text())
                        .put("restricted", state.tags().isRestricted(tag)))
                .forEach(json.putArray("tags")::add);
        return json.set("unknown", Json.tree(moment.unknownsAbout(object)));
    }

    /** As it is now: the log does not hold this setting. */
    private Optional<Shadow> shadowOver(Target object) {
        return Optional.ofNullable(
                        auditor.inquiry().catalogs().get(object.path().catalog()))
                .map(CatalogSettings::shadow)
                .filter(shadow -> shadow.onAt(auditor.now()));
    }

    /** A direct grant can be revoked by its grantee's name, and by its preset if it came with one and is still whole. */
    private static ObjectNode describe(PointInTime moment, Grant grant) {
        AccessState state = moment.state();
        Role role = state.roles().get(grant.role()).orElseThrow();
        Grantee madeFor = role.madeFor();
        return moment.chains()
                .of(grant)
                .put(
                        "direct",
                        madeFor != null && state.roles().holdersOf(role.id()).equals(Set.of(madeFor)))
                .put(
                        "preset",
                        Stream.of(Preset.values())
                                .filter(preset ->
                                        preset.label().equals(role.properties().get(Preset.PROPERTY))
                                                && isWhole(state, preset, grant))
                                .findFirst()
                                .map(Preset::label)
                                .orElse(null));
    }

    /** A deny of a preset that changes things leaves its reading out. */
    private static boolean isWhole(AccessState state, Preset preset, Grant part) {
        Kind kind = state.lastPathOf(part.on()).kind();
        Set<Privilege> missing = EnumSet.copyOf(preset.privilegesOn(kind));
        if (part.denies() && preset != Preset.READER) {
            missing.removeAll(Preset.READER.privilegesOn(kind));
        }
        state.grants().on(part.on(), Set.of(part.role())).stream()
                .filter(part::sameButForPrivilege)
                .forEach(grant -> missing.remove(grant.privilege()));
        return missing.isEmpty();
    }

    /** The built-in rules allow nothing without a grant on the path. A published policy may. */
    private static Stream<Subject> candidates(PointInTime moment, List<Grant> onPath) {
        return moment.hasPublishedPolicy()
                ? Abilities.everybody(moment.state())
                : Abilities.holdersOf(
                        moment.state(), onPath.stream().map(Grant::role).collect(Collectors.toSet()));
    }

    /** Somebody whom a deny, a tag or an environment keeps from using a grant is listed too, with the reason. */
    private static Optional<ObjectNode> holder(
            PointInTime moment, Subject subject, Target object, Set<Grant> involved) {
        Set<Privilege> held = EnumSet.noneOf(Privilege.class);
        var via = new LinkedHashSet<Id>();
        var hindered = new TreeMap<String, Set<Privilege>>();
        Inquiry inquiry = moment.about(subject);
        for (Need need : Abilities.on(object.path().kind(), List.of())) {
            var target = new Target(object.path(), List.of(need), object.object());
            Verdict verdict = Abilities.ask(inquiry, target).verdict();
            Privilege privilege = requireNonNull(need.privilege());
            // An environment or a read-only catalog refuses before any grant is looked at, and so also those who have
            // none.
            Verdict byGrants = !verdict.allowed()
                            && counts(verdict)
                            && verdict.involvedGrants().isEmpty()
                    ? Abilities.ask(moment.aboutGrantsOf(subject), target).verdict()
                    : verdict;
            if (verdict.allowed()) {
                held.add(privilege);
                via.addAll(verdict.grants());
            } else if (counts(byGrants)) {
                verdict.reasons()
                        .forEach(reason -> hindered.computeIfAbsent(
                                        reason.cause(), first -> EnumSet.noneOf(Privilege.class))
                                .add(privilege));
                via.addAll(byGrants.involvedGrants());
            }
        }
        if (held.isEmpty() && hindered.isEmpty()) {
            return Optional.empty();
        }
        ObjectNode json =
                Json.object().put("name", subject.name()).put("group", Abilities.isGroup(moment.state(), subject));
        json.set("hindered", Json.tree(hindered));
        ArrayNode ways = json.putArray("via");
        via.stream().flatMap(id -> moment.state().grants().get(id).stream()).forEach(grant -> {
            involved.add(grant);
            ways.addObject()
                    .put("grant", grant.id().value())
                    .set("chain", Json.tree(moment.chains().namesOn(subject, grant)));
        });
        return Optional.of(Abilities.describe(json, held, object.path().kind()));
    }

    /** Whether it allows, or refuses for another cause than the lack of a grant. */
    private static boolean counts(Verdict verdict) {
        return verdict.allowed() || verdict.reasons().stream().anyMatch(reason -> !NO_RIGHT.contains(reason.cause()));
    }
}
