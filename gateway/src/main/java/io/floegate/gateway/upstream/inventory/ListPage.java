package io.floegate.gateway.upstream.inventory;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.http.Bytes;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Outage;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.operation.Route;
import io.floegate.gateway.upstream.UpstreamReply;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads one page of an upstream's list, entry by entry, so that a long page is never a tree in memory. */
@Internal
public final class ListPage {
    private static final JsonFactory JSON = new JsonFactory();

    /** Well over the longest name that a request can hold. */
    private static final int ENTRY_BYTES = 64 << 10;

    /** Sealed, it must still fit into a client's request line. */
    private static final int TOKEN_LENGTH = 16 << 10;

    private ListPage() {}

    /** The member of a list's body that holds its entries. */
    public static String field(Route route) {
        return route.answer() == Route.Answer.NAMESPACES ? "namespaces" : "identifiers";
    }

    /** Only Iceberg's own error says so: a proxy's 404 is about no namespace. */
    public static boolean saysNamespaceIsGone(UpstreamReply reply) {
        return reply.status() == 404
                && reply.error("type")
                        .filter("NoSuchNamespaceException"::equals)
                        .isPresent();
    }

    /**
     * Returns the next page's token, which is empty after the last page. A body that is no list is a 502.
     *
     * @param entries takes each entry, and a missing node for one that cannot be read
     */
    public static String read(UpstreamReply reply, Route route, ObjectPath container, Consumer<JsonNode> entries) {
        String field = field(route);
        boolean listed = false;
        String next = "";
        try (JsonParser in = JSON.createParser(Bytes.of(reply.body()))) {
            boolean wellFormed = in.nextToken() == JsonToken.START_OBJECT;
            while (wellFormed && in.nextToken() == JsonToken.FIELD_NAME) {
                String name = in.currentName();
                JsonToken value = in.nextToken();
                if (name.equals(field)) {
                    // Servers that are written in Go send null for an empty list.
                    wellFormed = !listed && (value == JsonToken.START_ARRAY || value == JsonToken.VALUE_NULL);
                    listed = true;
                    while (wellFormed && value == JsonToken.START_ARRAY && in.nextToken() != JsonToken.END_ARRAY) {
                        entries.accept(entry(in, reply.body()));
                    }
                } else if (name.equals("next-page-token") && value != JsonToken.VALUE_NULL) {
                    wellFormed = value.isScalarValue() && in.getTextLength() <= TOKEN_LENGTH;
                    next = in.getText();
                } else {
                    in.skipChildren();
                }
            }
            if (!wellFormed || !listed || in.nextToken() != null) {
                throw notAList(reply, container, null);
            }
            return next;
        } catch (IOException e) {
            throw notAList(reply, container, e);
        }
    }

    public static Outage notAList(UpstreamReply reply, ObjectPath container, @Nullable Throwable cause) {
        return Outage.noAnswer(
                "The catalog '%s' answered %d when asked to list %s, with a body that is not an Iceberg %s"
                        .formatted(
                                container.catalog(),
                                reply.status(),
                                container,
                                reply.succeeded() ? "list" : "error about a namespace"),
                cause);
    }

    private static JsonNode entry(JsonParser in, Buffer body) throws IOException {
        long start = in.currentTokenLocation().getByteOffset();
        if (!in.currentToken().isStructStart()) {
            return MissingNode.getInstance();
        }
        long end = in.skipChildren().currentLocation().getByteOffset();
        try {
            return start < 0 || end - start > ENTRY_BYTES
                    ? MissingNode.getInstance()
                    : Json.parse(body.slice((int) start, (int) end));
        } catch (Refusal e) {
            return MissingNode.getInstance();
        }
    }
}
