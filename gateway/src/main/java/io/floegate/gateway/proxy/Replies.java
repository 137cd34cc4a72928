package io.floegate.gateway.proxy;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.http.Errors;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Outage;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.operation.Operation;
import io.floegate.gateway.upstream.MetadataReply;
import io.floegate.gateway.upstream.UpstreamReply;
import java.util.List;
import java.util.Set;

/** Shapes an upstream's reply for the client: no secrets, no links, no stack and no upstream principal. */
final class Replies {
    private static final Set<String> MISSING = Set.of(
            "NoSuchNamespaceException", "NoSuchTableException", "NoSuchViewException", "NoSuchFunctionException");

    /** The 5xx statuses that Iceberg's clients read as "the commit may have been applied". */
    private static final Set<Integer> UNKNOWN_STATE = Set.of(500, 502, 503, 504);

    private static final int MESSAGE_LENGTH = 2000;

    private Replies() {}

    static Reply shape(Operation operation, UpstreamReply reply) {
        if (!reply.succeeded()) {
            return error(operation, reply);
        }
        return switch (operation.route().answer()) {
            case METADATA -> metadata(reply, MetadataReply.scan(reply.body()));
            case PLAIN ->
                Reply.json(200, reply.json().retain("namespace", "properties", "updated", "removed", "missing"));
            default -> Reply.empty(204);
        };
    }

    static Reply metadata(UpstreamReply reply, MetadataReply metadata) {
        ObjectNode fields = Json.object();
        if (metadata.config().isObject()) {
            fields.set("config", ClientSettings.harmless(metadata.config()));
        }
        return Reply.of(200, metadata.rebuild(fields))
                .with("ETag", reply.headers().get("ETag"));
    }

    static boolean saysMissing(UpstreamReply reply) {
        return reply.status() == 404
                && reply.error("type").map(MISSING::contains).orElse(true);
    }

    /** A missing object is thrown as the same refusal that a hidden one gets. */
    static Reply error(Operation operation, UpstreamReply reply) {
        if (saysMissing(reply)) {
            throw Refusal.missing(missingObject(operation, reply));
        }
        String fallback =
                "The catalog '%s' answered %d".formatted(operation.path().catalog(), reply.status());
        if (reply.status() / 100 != 4 && !UNKNOWN_STATE.contains(reply.status())) {
            throw Outage.noAnswer(fallback, null);
        }
        String message = reply.status() == 403
                ? fallback + ": it does not allow this to the gateway's own login"
                : reply.error("message")
                        .map(text -> text.substring(0, Math.min(text.length(), MESSAGE_LENGTH)))
                        .orElse(fallback);
        return Errors.reply(reply.status(), reply.error("type").orElse("RESTException"), message)
                // A client that sees this header sends the request again, which is safe only for a read.
                .with(
                        "Retry-After",
                        operation.action().writes() ? null : reply.headers().get("Retry-After"));
    }

    private static ObjectPath missingObject(Operation operation, UpstreamReply reply) {
        List<ObjectPath> paths =
                operation.action().targets().stream().map(Target::path).toList();
        boolean namespace =
                reply.error("type").filter("NoSuchNamespaceException"::equals).isPresent();
        return paths.stream()
                .filter(path -> path.kind().holdsOthers() == namespace)
                .findFirst()
                .orElse(paths.get(0));
    }
}
