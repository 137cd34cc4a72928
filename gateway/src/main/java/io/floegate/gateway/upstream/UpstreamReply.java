package io.floegate.gateway.upstream;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.http.Fields;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Outage;
import io.floegate.gateway.http.Refusal;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** What an upstream answered. Nothing of it reaches a client unshaped. */
public record UpstreamReply(int status, MultiMap headers, Buffer body) {
    private static final Set<Integer> ABOUT_THE_REQUEST = Set.of(400, 403, 405, 411, 413, 414, 415, 429, 431);

    public boolean succeeded() {
        return status / 100 == 2;
    }

    /** The body as a JSON object, or a 502. */
    public ObjectNode json() {
        try {
            return Fields.of(Json.parse(body), "the reply").node();
        } catch (Refusal e) {
            throw Outage.noAnswer("The upstream's reply is not a JSON object", e);
        }
    }

    /** Whether the upstream itself says that there is no such object, or no namespace around it. No other 404 says so. */
    public boolean saysMissing(Kind kind) {
        return status == 404
                && error("type")
                        .filter(type -> type.equals("NoSuchNamespaceException")
                                || type.matches("(?i)NoSuch(Iceberg)?" + kind.label() + "Exception"))
                        .isPresent();
    }

    /**
     * Whether the request was certainly turned down. Without Iceberg's error body, only a status about the request's own
     * form or rate shows that: any other may be the page of a proxy that has lost its way to the catalog.
     */
    public boolean isRejection() {
        return status / 100 == 4
                && (ABOUT_THE_REQUEST.contains(status) || error("type").isPresent());
    }

    /** Whether it is the reply to the load or the creation of that namespace. */
    public boolean describes(ObjectPath namespace) {
        List<String> parts = Stream.concat(
                        Stream.of(namespace.catalog()),
                        json().path("namespace").valueStream().map(JsonNode::asText))
                .toList();
        return !parts.contains("") && ObjectPath.ofContainer(parts).folded().equals(namespace.folded());
    }

    /** A text field of Iceberg's error body; some errors come as HTML, or bare. */
    public Optional<String> error(String field) {
        try {
            return Optional.ofNullable(json().path("error").path(field).textValue());
        } catch (Outage e) {
            return Optional.empty();
        }
    }

    @Override
    public String toString() {
        return "status " + status;
    }
}
