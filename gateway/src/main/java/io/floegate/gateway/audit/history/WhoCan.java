package io.floegate.gateway.audit.history;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Preset;
import io.floegate.eventlog.model.Principal;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Securable;
import io.floegate.eventlog.model.Subject;
import io.floegate.eventlog.model.Target;
import io.floegate.eventlog.model.Verdict;
import io.floegate.gateway.audit.AuditParameters;
import io.floegate.gateway.audit.Auditor;
import io.floegate.gateway.enforce.GrantJson;
import io.floegate.gateway.enforce.Policies;
import io.floegate.gateway.http.Json;
import io.floegate.projections.history.AccessHistory;
import io.floegate.projections.state.AccessState;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Asks the policy of a past moment about everybody who existed then. */
@Internal
public record WhoCan(Policies policies, AccessHistory history, Auditor auditor) {

    public ObjectNode answer(AuditParameters query) {
        query.only("privilege", "on", "kind", "ref", "at");
        PointInTime moment = PointInTime.askedFor(policies, history, auditor, query);
        Target object = new NamedObject(auditor).at(moment, query);
        List<Need> needs = query
                .read("privilege", word -> Preset.expand(word, object.path().kind()))
                .orElseThrow(() -> AuditParameters.missing("privilege"))
                .stream()
                .map(privilege -> Need.asked(privilege, query.text("ref").orElse(null)))
                .toList();
        var target = new Target(object.path(), needs, object.object());
        GrantProvenance chains = moment.chains();
        ObjectNode json = moment.toJson().setAll(GrantJson.place(object.path()));
        ArrayNode principals = json.putArray("principals");
        Map<Securable, List<Grant>> rightsToAct = moment.state().grants().byId().values().stream()
                .filter(grant -> grant.privilege() == Privilege.PRINCIPAL_IMPERSONATE && !grant.denies())
                .collect(Collectors.groupingBy(Grant::on));
        moment.state().principals().all().stream()
                .sorted(Comparator.comparing(Principal::name))
                .forEach(principal -> holder(
                                moment, principal.name(), chains.state().subjectOf(principal), target)
                        .ifPresent(found -> principals.add(found.<ObjectNode>set(
                                "actors", Json.tree(actorsFor(moment, principal, rightsToAct))))));
        ArrayNode groups = json.putArray("groups");
        if (moment.state().revision() > 0) {
            chains.state()
                    .roles()
                    .groups()
                    .forEach(group -> holder(moment, group, Subject.memberOf(group), target)
                            .ifPresent(groups::add));
        }
        return json.set("unknown", Json.tree(moment.unknownsAbout(object)));
    }

    private static Optional<ObjectNode> holder(PointInTime moment, String name, Subject subject, Target target) {
        return Optional.of(moment.decide(subject, target).verdict())
                .filter(Verdict::allowed)
                .map(verdict -> Json.object()
                        .put("name", name)
                        .put("until", Objects.toString(verdict.until(), null))
                        .set("via", moment.chains().of(subject, verdict.grants().stream())));
    }

    /** Those who could act in the principal's name, and so had its access too. */
    private static List<String> actorsFor(
            PointInTime moment, Principal principal, Map<Securable, List<Grant>> rightsToAct) {
        if (!rightsToAct.containsKey(Securable.SERVICE)
                && !rightsToAct.containsKey(new Securable.Entity(principal.id()))) {
            return List.of();
        }
        AccessState state = moment.state();
        Set<Id> roles = Stream.of(Securable.SERVICE, new Securable.Entity(principal.id()))
                .flatMap(on -> rightsToAct.getOrDefault(on, List.of()).stream())
                .map(Grant::role)
                .collect(Collectors.toSet());
        Target acting =
                Target.of(ObjectPath.SERVICE, Privilege.PRINCIPAL_IMPERSONATE).boundTo(principal.id());
        return roles.stream()
                .flatMap(role -> state.roles().holdersOf(role).stream())
                .distinct()
                .flatMap(holder -> holder.type() == Grantee.Type.GROUP
                        ? Stream.of(Subject.memberOf(holder.key()))
                        : state.principals().get(new Id(holder.key())).map(moment.state()::subjectOf).stream())
                .filter(actor -> moment.decide(actor, acting).allowed())
                .map(Subject::name)
                .sorted()
                .toList();
    }
}
