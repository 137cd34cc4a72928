package io.floegate.gateway.cli.client;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.Internal;
import io.floegate.gateway.api.Documents;
import io.floegate.gateway.api.Endpoint;
import io.floegate.gateway.http.Json;
import java.util.List;

/**
 * A reply of the gateway.
 *
 * @param document as it came, with any members that this release does not know; it is what --json prints
 */
@Internal
public record Received<R>(R value, JsonNode document) {
    public static <R> Received<R> of(Endpoint<?, R> endpoint, JsonNode document) {
        return new Received<>(Documents.read(document, endpoint.output()), document);
    }

    /** Several replies as one document, in an array of that name. */
    public static <R> Received<List<R>> listed(String name, List<Received<R>> replies) {
        ObjectNode all = Json.object();
        all.putArray(name).addAll(replies.stream().map(Received::document).toList());
        return new Received<>(replies.stream().map(Received::value).toList(), all);
    }
}
