package io.floegate.gateway.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.model.Id;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Turns failures into Iceberg's error body. */
public final class Errors {
    private static final Logger LOG = LoggerFactory.getLogger(Errors.class);

    private Errors() {}

    public static Reply reply(Throwable failure) {
        if (failure instanceof Refusal refusal) {
            Reply reply = refusal.decision()
                    .map(id -> reply(refusal.status(), refusal.type(), worded(refusal, id))
                            .decidedBy(id))
                    .orElseGet(() -> reply(refusal.status(), refusal.type(), refusal.message()));
            return refusal.status() == 401 ? reply.with("WWW-Authenticate", "Bearer") : reply;
        }
        if (failure instanceof Outage outage) {
            // A flood of requests must not become one of lines.
            LOG.atLevel(outage.status() == 429 ? Level.DEBUG : Level.WARN).log("{}", outage.message());
            Reply reply = reply(outage.status(), outage.type(), outage.message());
            // Iceberg's Java client sends even a commit again when it sees this header.
            return outage.safeToRepeat() ? reply.with("Retry-After", "1") : reply;
        }
        Id incident = Id.random();
        LOG.error("Internal error {}", incident, failure);
        return reply(500, "InternalServerError", "The gateway failed; its log has the details under " + incident);
    }

    public static Reply reply(int status, String type, String message) {
        ObjectNode body = Json.object();
        body.putObject("error").put("message", message).put("type", type).put("code", status);
        return Reply.json(status, body);
    }

    /** Iceberg's compatibility kit compares the text for a missing namespace whole, so there only the header has the id. */
    private static String worded(Refusal refusal, Id decision) {
        return refusal.type().equals("NoSuchNamespaceException")
                ? refusal.message()
                : refusal.message() + " (decision " + decision + ")";
    }
}
