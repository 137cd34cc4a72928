package io.floegate.gateway.api;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.datatype.jsr310.JavaTimeModule;
import io.floegate.eventlog.Internal;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Turns the API's records into JSON and back. */
@Internal
public final class Documents {
    /** A reply of a later release may have more members. */
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .addModule(new JavaTimeModule())
            .disable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .build();

    private Documents() {}

    public static ObjectNode of(Object value) {
        return MAPPER.valueToTree(value);
    }

    /** For replies. A request is read by {@link Endpoint#read}, which is strict. */
    public static <T> T read(JsonNode document, Class<T> type) {
        return MAPPER.convertValue(document, type);
    }

    /** In the order of their JSON, so that a list is the same on every node. */
    public static <T> List<T> sorted(Stream<T> items) {
        return items.map(item -> Map.entry(of(item).toString(), item))
                .sorted(Map.Entry.comparingByKey())
                .map(Map.Entry::getValue)
                .toList();
    }

    /** Privileges, tags and the like are plain strings in a reply, so that a client can read one that it does not know. */
    public static List<String> texts(Collection<?> values) {
        return values.stream().map(String::valueOf).toList();
    }
}
