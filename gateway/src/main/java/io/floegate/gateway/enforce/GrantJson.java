package io.floegate.gateway.enforce;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Principal;
import io.floegate.eventlog.model.Role;
import io.floegate.eventlog.model.Securable;
import io.floegate.eventlog.model.Verdict;
import io.floegate.gateway.http.Json;
import io.floegate.projections.state.AccessState;
import java.util.Comparator;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Grants and verdicts as Floegate's own API shows them: by names, with the role that carries a grant and who holds that. */
public final class GrantJson {
    private GrantJson() {}

    public static ArrayNode all(AccessState state, Stream<Grant> grants) {
        return Json.object()
                .arrayNode()
                .addAll(grants.distinct()
                        .map(grant -> of(state, grant))
                        .sorted(Comparator.comparing(JsonNode::toString))
                        .toList());
    }

    public static ObjectNode of(AccessState state, Grant grant) {
        ObjectPath path = state.lastPathOf(grant.on());
        Role role = state.roles().get(grant.role()).orElseThrow();
        Stream<Grantee> holders = role.catalog() == null && role.madeFor() == null
                ? Stream.of(Grantee.role(role.id()))
                : state.roles().holdersOf(role.id()).stream();
        ObjectNode body = place(path).put("role", role.name());
        if (path.depth() == 0 && grant.on() instanceof Securable.Entity principal) {
            body.put("on", nameOf(state, Grantee.principal(principal.object()))).put("kind", "principal");
        }
        body.set(
                "to",
                Json.tree(holders.map(holder -> nameOf(state, holder)).sorted().toList()));
        body.put("privilege", grant.privilege().name()).put("effect", "allow");
        return withTerms(body, grant).put("id", grant.id().value());
    }

    public static ObjectNode place(ObjectPath path) {
        return Json.object()
                .put("on", ObjectPath.format(path.parts()))
                .put("kind", path.kind().label());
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
        Verdict verdict = decision.verdict();
        body.put("allowed", verdict.allowed());
        Optional.ofNullable(verdict.until()).ifPresent(until -> body.put("until", until.toString()));
        ArrayNode reasons = body.putArray("reasons");
        verdict.reasons()
                .forEach(reason -> reasons.addObject()
                        .put("privilege", Objects.toString(reason.privilege(), null))
                        .put("cause", reason.cause())
                        .put("message", Refusals.describe(decision, reason)));
        return body;
    }
}
