package io.floegate.gateway.harness;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;

/** An HTTP reply. Header names are in lower case. */
public record Answer(int status, Map<String, String> headers, String text) {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** Single quotes stand for double ones. */
    public static Answer of(int status, String json) {
        return new Answer(status, Map.of(), json.replace('\'', '"'));
    }

    public static Answer error(int status, String type, String message) {
        return of(status, "{'error':{'message':'%s','type':'%s','code':%d}}".formatted(message, type, status));
    }

    public static JsonNode parse(String text) {
        try {
            return JSON.readTree(text);
        } catch (JsonProcessingException e) {
            throw new AssertionError("Not JSON: " + text, e);
        }
    }

    public Answer with(String name, String value) {
        var more = new HashMap<>(headers);
        more.put(name.toLowerCase(Locale.ROOT), value);
        return new Answer(status, more, text);
    }

    public Answer edit(Consumer<ObjectNode> change) {
        var body = (ObjectNode) json();
        change.accept(body);
        return new Answer(status, headers, body.toString());
    }

    public JsonNode json() {
        return parse(text);
    }

    public String header(String name) {
        return headers.get(name.toLowerCase(Locale.ROOT));
    }

    public String message() {
        return json().at("/error/message").asText();
    }

    public Answer expect(int expected) {
        assertThat(status).as(text).isEqualTo(expected);
        return this;
    }
}
