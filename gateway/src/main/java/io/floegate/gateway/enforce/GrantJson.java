package io.floegate.gateway.enforce;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Principal;
import io.floegate.gateway.api.Documents;
import io.floegate.gateway.api.GrantEndpoints.Place;
import io.floegate.gateway.http.Json;
import io.floegate.projections.state.AccessState;
import java.util.Optional;
import java.util.stream.Stream;

/** The JSON of {@link GrantViews}, the names of grantees, and the terms of a grant in Polaris's API. */
public final class GrantJson {
    private GrantJson() {}

    public static ArrayNode all(AccessState state, Stream<Grant> grants) {
        return Json.object()
                .arrayNode()
                .addAll(GrantViews.all(state, grants).stream()
                        .map(Documents::of)
                        .toList());
    }

    public static ObjectNode of(AccessState state, Grant grant) {
        return Documents.of(GrantViews.of(state, grant));
    }

    public static ObjectNode place(ObjectPath path) {
        return Documents.of(Place.of(path));
    }

    /** As the command line takes it. */
    public static String nameOf(AccessState state, Grantee grantee) {
        var id = new Id(grantee.key());
        return switch (grantee.type()) {
            case PRINCIPAL ->
                "principal:" + state.principals().get(id).map(Principal::name).orElse(grantee.key());
            case ROLE ->
                state.roles()
                        .get(id)
                        .map(role -> (role.name().contains(":") ? "role:" : "") + role.name())
                        .orElse(grantee.key());
            case GROUP -> "group:" + grantee.key();
        };
    }

    /** Only what differs from a plain allow, so that such a grant reads exactly as in Polaris. */
    public static ObjectNode withTerms(ObjectNode body, Grant grant) {
        if (grant.denies()) {
            body.put("effect", "deny");
        }
        Optional.ofNullable(grant.notBefore()).ifPresent(time -> body.put("notBefore", time.toString()));
        Optional.ofNullable(grant.expiresAt()).ifPresent(time -> body.put("expiresAt", time.toString()));
        if (!grant.refs().isEmpty()) {
            body.set("refs", Json.tree(grant.refs()));
        }
        return grant.reason() == null ? body : body.put("reason", grant.reason());
    }

    public static ObjectNode withVerdict(ObjectNode body, Decision decision) {
        return body.setAll(Documents.of(GrantViews.verdictOf(decision)));
    }
}
