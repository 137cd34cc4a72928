package io.floegate.gateway.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.Internal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A JSON object of a request. Each getter checks the type and answers a wrong one with a 400; null counts as absent. */
public record Fields(ObjectNode node, String where) {
    public static Fields of(JsonNode node, String where) {
        if (node instanceof ObjectNode object) {
            return new Fields(object, where);
        }
        throw Refusal.badRequest("Expected a JSON object as " + where);
    }

    /** Refuses any other field, since a misspelt one would quietly be left out. */
    public Fields only(String... known) {
        node.fieldNames().forEachRemaining(name -> {
            if (!List.of(known).contains(name)) {
                throw Refusal.badRequest(
                        "Unknown field '%.64s' in %s; it takes %s".formatted(name, where, String.join(", ", known)));
            }
        });
        return this;
    }

    public boolean has(String name) {
        return node.hasNonNull(name);
    }

    public String text(String name) {
        return typed(name, JsonNode::isTextual, "a string").textValue();
    }

    public @Nullable String optionalText(String name) {
        return has(name) ? text(name) : null;
    }

    public long number(String name) {
        return typed(name, value -> value.isIntegralNumber() && value.canConvertToLong(), "a whole number")
                .longValue();
    }

    /** False when absent. */
    public boolean flag(String name) {
        return has(name) && typed(name, JsonNode::isBoolean, "true or false").booleanValue();
    }

    public Fields object(String name) {
        return of(typed(name, JsonNode::isObject, "an object"), "'" + name + "'");
    }

    public List<Fields> objects(String name) {
        return typed(name, JsonNode::isArray, "an array")
                .valueStream()
                .map(item -> of(item, "an entry of '" + name + "'"))
                .toList();
    }

    public List<String> texts(String name) {
        return typed(
                        name,
                        value -> value.isArray() && value.valueStream().allMatch(JsonNode::isTextual),
                        "an array of strings")
                .valueStream()
                .map(JsonNode::textValue)
                .toList();
    }

    /** Empty when absent. */
    public Map<String, String> textMap(String name) {
        var map = new LinkedHashMap<String, String>();
        if (has(name)) {
            typed(
                            name,
                            value -> value.isObject() && value.valueStream().allMatch(JsonNode::isTextual),
                            "an object of strings")
                    .forEachEntry((key, value) -> map.put(key, value.textValue()));
        }
        return map;
    }

    @Internal
    public static Refusal missing(String name, String where) {
        return Refusal.badRequest("The field '%s' is missing from %s".formatted(name, where));
    }

    private JsonNode typed(String name, Predicate<JsonNode> fits, String expected) {
        if (!has(name)) {
            throw missing(name, where);
        }
        JsonNode value = node.get(name);
        if (!fits.test(value)) {
            throw Refusal.badRequest("The field '%s' of %s must be %s".formatted(name, where, expected));
        }
        return value;
    }
}
