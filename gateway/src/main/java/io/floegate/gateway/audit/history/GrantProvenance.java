package io.floegate.gateway.audit.history;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Subject;
import io.floegate.gateway.enforce.GrantJson;
import io.floegate.gateway.http.Json;
import io.floegate.projections.history.AccessHistory;
import io.floegate.projections.state.AccessState;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** Tells how somebody came to hold a grant at one revision: through which roles, who assigned and granted, and why. */
record GrantProvenance(AccessHistory history, AccessState state) {

    static List<Grantee> granteesOf(Subject subject) {
        return Stream.concat(
                        Stream.of(Grantee.principal(subject.principal())),
                        subject.groups().stream().map(Grantee::group))
                .toList();
    }

    ArrayNode of(Subject subject, Stream<Id> grants) {
        return Json.object()
                .arrayNode()
                .addAll(grants.flatMap(id -> state.grants().get(id).stream())
                        .map(grant -> of(subject, grant))
                        .sorted(Comparator.comparing(JsonNode::toString))
                        .toList());
    }

    ObjectNode of(Grant grant) {
        ObjectNode json = GrantJson.of(state, grant);
        history.originOf(grant.id())
                .ifPresent(origin -> json.put("grantedBy", origin.by())
                        .put("grantedAt", origin.at().toString()));
        return json;
    }

    ObjectNode of(Subject subject, Grant grant) {
        ObjectNode json = of(grant);
        List<Grantee> path = pathOf(subject, grant);
        ArrayNode assignments = json.putArray("assignments");
        for (int i = 1; i < path.size(); i++) {
            ObjectNode link = assignments
                    .addObject()
                    .put("holder", GrantJson.nameOf(state, path.get(i - 1)))
                    .put("role", GrantJson.nameOf(state, path.get(i)));
            history.originOf(new Id(path.get(i).key()), path.get(i - 1), state.revision())
                    .ifPresent(origin -> link.put("assignedBy", origin.by())
                            .put("assignedAt", origin.at().toString()));
        }
        return json.put("chain", String.join(" > ", namesOn(subject, grant)));
    }

    /** From the holder to the role that carries the grant. */
    List<String> namesOn(Subject subject, Grant grant) {
        return pathOf(subject, grant).stream()
                .map(step -> GrantJson.nameOf(state, step))
                .toList();
    }

    private List<Grantee> pathOf(Subject subject, Grant grant) {
        return Stream.concat(Stream.of(subject), Stream.ofNullable(subject.actor()))
                .flatMap(who -> granteesOf(who).stream())
                .flatMap(start -> pathsTo(grant.role(), start))
                .min(Comparator.comparing(Object::toString))
                .orElse(List.of(Grantee.role(grant.role())));
    }

    private Stream<List<Grantee>> pathsTo(Id role, Grantee start) {
        return state.roles().assignedTo(start).stream()
                .flatMap(held -> held.equals(role)
                        ? Stream.of(List.of(start, Grantee.role(role)))
                        : Stream.of(List.of(start, Grantee.role(held), Grantee.role(role)))
                                .filter(path -> state.roles()
                                        .assignedTo(Grantee.role(held))
                                        .contains(role)));
    }
}
