package io.floegate.gateway.admin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Role;
import io.floegate.eventlog.model.Securable;
import io.floegate.gateway.http.Json;
import io.floegate.projections.state.AccessState;
import java.util.Comparator;
import java.util.stream.Stream;

/** A grant as Floegate's own API shows it: by names, with the role that carries it and who holds that. */
final class GrantJson {
    private GrantJson() {}

    static ArrayNode all(AccessState state, Stream<Grant> grants) {
        return Json.object()
                .arrayNode()
                .addAll(grants.distinct()
                        .map(grant -> of(state, grant))
                        .sorted(Comparator.comparing(JsonNode::toString))
                        .toList());
    }

    private static ObjectNode of(AccessState state, Grant grant) {
        ObjectPath path = Directory.lastPathOf(state, grant.on());
        Role role = state.roles().get(grant.role()).orElseThrow();
        Stream<Grantee> holders = role.catalog() == null && role.madeFor() == null
                ? Stream.of(Grantee.role(role.id()))
                : state.roles().holdersOf(role.id()).stream();
        ObjectNode body = place(path).put("role", role.name());
        if (path.depth() == 0 && grant.on() instanceof Securable.Entity principal) {
            body.put(
                            "on",
                            GranteeName.of(state, Grantee.principal(principal.object()))
                                    .toString())
                    .put("kind", "principal");
        }
        body.set(
                "to",
                Json.tree(holders.map(holder -> GranteeName.of(state, holder).toString())
                        .sorted()
                        .toList()));
        body.put("privilege", grant.privilege().name()).put("effect", "allow");
        return PolarisJson.withTerms(body, grant).put("id", grant.id().value());
    }

    static ObjectNode place(ObjectPath path) {
        return Json.object()
                .put("on", ObjectPath.format(path.parts()))
                .put("kind", path.kind().label());
    }
}
