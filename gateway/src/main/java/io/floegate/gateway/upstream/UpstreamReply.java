package io.floegate.gateway.upstream;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.gateway.http.Fields;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Outage;
import io.floegate.gateway.http.Refusal;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import java.util.Optional;

/** What an upstream answered. Nothing of it reaches a client unshaped. */
public record UpstreamReply(int status, MultiMap headers, Buffer body) {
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
