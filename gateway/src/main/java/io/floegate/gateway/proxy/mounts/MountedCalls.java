package io.floegate.gateway.proxy.mounts;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.Internal;
import io.floegate.gateway.http.Call;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Fields;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Percent;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.http.Router;
import io.floegate.gateway.operation.Route;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import java.util.HashMap;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Translates a request to a virtual catalog into one to the real catalog, and its reply back. */
@Internal
public final class MountedCalls {
    private static final String SEPARATOR = "\u001f";

    private MountedCalls() {}

    public static boolean takesNamesInBody(Route route) {
        return Set.of(
                        Route.CREATE_NAMESPACE,
                        Route.UPDATE_TABLE,
                        Route.REPLACE_VIEW,
                        Route.RENAME_TABLE,
                        Route.RENAME_VIEW,
                        Route.COMMIT_TRANSACTION)
                .contains(route);
    }

    public static List<String> firstNamespace(Call call, Router.Match<Route> match, @Nullable Fields body) {
        String joined = match.route() == Route.LIST_NAMESPACES
                ? call.query().getOrDefault("parent", "")
                : match.parameters().get("namespace");
        if (joined != null) {
            return joined.isEmpty() ? List.of() : List.of(joined.split(SEPARATOR, -1));
        }
        Fields given = requireNonNull(body);
        return switch (match.route()) {
            case CREATE_NAMESPACE -> given.texts("namespace");
            case COMMIT_TRANSACTION ->
                given.objects("table-changes").stream()
                        .findFirst()
                        .map(change -> change.object("identifier").texts("namespace"))
                        .orElse(List.of());
            default -> given.object("source").texts("namespace");
        };
    }

    public static Call inward(
            Call call, Router.Match<Route> match, Mount mount, List<String> levels, @Nullable Fields body) {
        String namespace = String.join(SEPARATOR, mount.inward(levels));
        String[] segments = call.path().split("/", -1);
        segments[1] = Percent.encode(mount.target().catalog());
        if (match.parameters().containsKey("namespace")) {
            segments[3] = Percent.encode(namespace);
        }
        var query = new HashMap<>(call.query());
        query.replace("parent", namespace);
        if (body != null) {
            mount.inward(body);
        }
        return new Call(
                call.method(),
                String.join("/", segments),
                query,
                call.headers(),
                body == null ? call.body() : Buffer.buffer(Json.bytes(body.node())),
                call.address());
    }

    public static Future<Reply> outward(Route route, Mount mount, Reply reply) {
        Buffer body = reply.body();
        if (body == null
                || !(reply.status() == 404
                        || (reply.status() == 200
                                && (route.answer().isList() || route.answer() == Route.Answer.PLAIN)))) {
            return succeededFuture(reply);
        }
        return EventLoop.process(body, () -> {
            JsonNode json = Json.parse(body);
            if (json.get("error") instanceof ObjectNode error) {
                error.put("message", mount.outward(error.path("message").asText()))
                        .put("type", error.path("type").asText().replace("Warehouse", "Namespace"));
            } else {
                mount.outward(json);
            }
            return new Reply(reply.status(), reply.headers(), Buffer.buffer(Json.bytes(json)));
        });
    }
}
