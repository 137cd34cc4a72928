package io.floegate.gateway.audit;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.Preset;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Role;
import io.floegate.eventlog.model.Securable;
import io.floegate.eventlog.model.Subject;
import io.floegate.eventlog.model.Target;
import io.floegate.eventlog.model.Verdict;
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
record ObjectAccess(Policies policies, AccessHistory history, Auditor auditor) {
    private static final int MAX_ASKED = 1000;
    private static final Set<String> NO_RIGHT = Set.of("no-grant", "expired");

    ObjectNode answer(Query query) {
        query.only("on", "kind", "at");
        var moment = new Moment(
                policies, history, auditor, query.time("at", auditor.now()).orElse(auditor.now()));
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

    /** A direct grant can be revoked by its grantee's name, and by its preset if it came with one. */
    private static ObjectNode describe(Moment moment, Grant grant) {
        Role role = moment.state().roles().get(grant.role()).orElseThrow();
        return moment.chains()
                .of(grant)
                .put("direct", role.madeFor() != null)
                .put("preset", role.properties().get(Preset.PROPERTY));
    }

    /** The built-in rules allow nothing without a grant on the path. A published policy may. */
    private static Stream<Subject> candidates(Moment moment, List<Grant> onPath) {
        return moment.hasPublishedPolicy()
                ? Abilities.everybody(moment.state())
                : Abilities.holdersOf(
                        moment.state(), onPath.stream().map(Grant::role).collect(Collectors.toSet()));
    }

    /** Somebody whom a deny, a tag or an environment keeps from using a grant is listed too, with the reason. */
    private static Optional<ObjectNode> holder(Moment moment, Subject subject, Target object, Set<Grant> involved) {
        Set<Privilege> held = EnumSet.noneOf(Privilege.class);
        var via = new LinkedHashSet<Id>();
        var hindered = new TreeMap<String, Set<Privilege>>();
        Inquiry inquiry = moment.about(subject);
        for (Need need : Abilities.on(object.path().kind(), List.of())) {
            Verdict verdict = Abilities.ask(inquiry, new Target(object.path(), List.of(need), object.object()))
                    .verdict();
            Privilege privilege = requireNonNull(need.privilege());
            if (verdict.allowed()) {
                held.add(privilege);
                via.addAll(verdict.grants());
            }
            verdict.reasons().stream()
                    .filter(reason -> !NO_RIGHT.contains(reason.cause()))
                    .forEach(reason -> {
                        hindered.computeIfAbsent(reason.cause(), first -> EnumSet.noneOf(Privilege.class))
                                .add(privilege);
                        Optional.ofNullable(reason.grant()).ifPresent(via::add);
                    });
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
}
