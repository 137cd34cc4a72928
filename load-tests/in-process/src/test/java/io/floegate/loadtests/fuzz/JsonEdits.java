package io.floegate.loadtests.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.provider.Arguments;

/**
 * Lets the fuzzer change JSON value by value. Nearly every change of single bytes ends at the syntax check, before the
 * code that is being tried.
 */
final class JsonEdits {
    private static final JsonFactory JSON = new JsonFactory();
    private static final List<String> ODD_VALUES = List.of(
            "null",
            "true",
            "0",
            "-1",
            "1.5",
            "99999999999999999999",
            "1e2147483648",
            "1e-2147483647",
            "\"\"",
            "\" \"",
            "\"..\"",
            "\"\\ud800\"",
            "\"\\u0000\"",
            "\"2026-13-01T00:00:00Z\"",
            "[]",
            "{}",
            "[null]",
            "[[]]",
            "[{}]",
            "{\"a\":null}");

    /** @param name where its field's name begins, or -1 if it is not a field's value */
    private record Value(int name, int start, int end) {}

    private JsonEdits() {}

    /** Each three bytes of the edits choose a value, what to do to it, and with what. */
    static byte[] apply(byte[] json, byte[] edits) {
        byte[] edited = json;
        for (int i = 0; i + 2 < edits.length; i += 3) {
            String text = new String(edited, UTF_8);
            List<Value> values = valuesOf(text);
            if (values.isEmpty()) {
                break;
            }
            Value value = pick(values, edits[i]);
            Value donor = pick(values, edits[i + 2]);
            String other = (edits[i + 1] & 1) == 0
                    ? pick(ODD_VALUES, edits[i + 2])
                    : text.substring(donor.start(), donor.end());
            edited = edit(text, value, edits[i + 1] >> 1 & 3, other).getBytes(UTF_8);
        }
        return edited;
    }

    private static String edit(String text, Value value, int kind, String other) {
        String after = text.substring(value.end());
        if (value.name() < 0 || kind < 2) {
            return text.substring(0, value.start()) + other + after;
        }
        if (kind == 2) {
            return text.substring(0, value.end()) + "," + text.substring(value.name(), value.start()) + other + after;
        }
        String before = text.substring(0, value.name());
        return after.startsWith(",") ? before + after.substring(1) : before.replaceFirst(",\\s*$", "") + after;
    }

    private static List<Value> valuesOf(String text) {
        var values = new ArrayList<Value>();
        try (JsonParser parser = JSON.createParser(text)) {
            if (parser.nextToken() != null) {
                collect(parser, -1, values);
            }
            return values;
        } catch (IOException notJson) {
            return List.of();
        }
    }

    private static void collect(JsonParser parser, int name, List<Value> values) throws IOException {
        int start = (int) parser.currentTokenLocation().getCharOffset();
        if (parser.currentToken().isStructStart()) {
            while (!parser.nextToken().isStructEnd()) {
                int field = -1;
                if (parser.currentToken() == JsonToken.FIELD_NAME) {
                    field = (int) parser.currentTokenLocation().getCharOffset();
                    parser.nextToken();
                }
                collect(parser, field, values);
            }
        }
        parser.finishToken();
        values.add(new Value(name, start, (int) parser.currentLocation().getCharOffset()));
    }

    private static <T> T pick(List<T> choices, byte choice) {
        return choices.get((choice & 0xff) % choices.size());
    }

    /** A seed that is taken as it is. */
    static Arguments unedited(byte[] json) {
        return Arguments.of(json, new byte[0]);
    }
}
