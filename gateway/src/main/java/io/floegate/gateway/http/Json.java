package io.floegate.gateway.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.exc.MismatchedInputException;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.vertx.core.buffer.Buffer;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;

/** JSON that only one reading can be given: UTF-8, no duplicate keys, nothing after the end, numbers kept as written. */
public final class Json {
    private static final long ANY_NUMBER = -1;
    private static final ObjectMapper MAPPER = mapper(ANY_NUMBER);
    private static final ObjectMapper REQUESTS = mapper(Limits.JSON_TOKENS);

    private Json() {}

    private static ObjectMapper mapper(long tokens) {
        return JsonMapper.builder(JsonFactory.builder()
                        .streamReadConstraints(StreamReadConstraints.builder()
                                .maxNestingDepth(Limits.JSON_DEPTH)
                                .maxTokenCount(tokens)
                                .build())
                        .build())
                .enable(
                        DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY,
                        DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
                        DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
                .disable(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES)
                .build();
    }

    public static ObjectNode object() {
        return MAPPER.createObjectNode();
    }

    public static JsonNode tree(Object value) {
        return MAPPER.valueToTree(value);
    }

    public static byte[] bytes(JsonNode node) {
        try {
            return MAPPER.writeValueAsBytes(node);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    static JsonNode parseRequest(Buffer body) {
        return parse(REQUESTS, body);
    }

    /** For an upstream's reply, whose lists and plans may be long. */
    public static JsonNode parse(Buffer body) {
        return parse(MAPPER, body);
    }

    /** Errors give a position and never quote the text, which may hold a secret. */
    private static JsonNode parse(ObjectMapper mapper, Buffer body) {
        try {
            return mapper.readTree(
                    UTF_8.newDecoder().decode(ByteBuffer.wrap(body.getBytes())).toString());
        } catch (CharacterCodingException e) {
            throw Refusal.badRequest("The body is not UTF-8");
        } catch (StreamConstraintsException | NumberFormatException e) {
            throw Refusal.badRequest(
                    "The body is nested deeper than %d levels, has more than %d JSON tokens, or has an outsize number or key"
                            .formatted(Limits.JSON_DEPTH, Limits.JSON_TOKENS));
        } catch (JsonProcessingException e) {
            String cause = e instanceof MismatchedInputException
                    ? "repeats a key, or goes on after its end"
                    : "is not valid JSON";
            var at = e.getLocation();
            throw Refusal.badRequest("The body " + cause
                    + (at == null ? "" : " (line %d, column %d)".formatted(at.getLineNr(), at.getColumnNr())));
        }
    }
}
