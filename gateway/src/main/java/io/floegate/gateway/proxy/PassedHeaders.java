package io.floegate.gateway.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.floegate.gateway.config.StorageConfig;
import io.floegate.gateway.http.Call;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.operation.Route;
import io.floegate.gateway.operation.Step;
import io.floegate.gateway.upstream.Dialect;
import io.floegate.gateway.upstream.Upstream;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;

/** The only headers of a client that reach an upstream. */
final class PassedHeaders {
    private static final Pattern UUID_TEXT = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");
    private static final Pattern SHORT_TEXT = Pattern.compile("[\\t -~]{1,512}");
    private static final Pattern TRACEPARENT =
            Pattern.compile("[0-9a-f]{2}-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}(-[!-~]{0,200})?");

    /** Loads share a call whatever their traces, so a value that the upstream refuses would fail other callers too. */
    private static final Map<String, Pattern> IF_WELL_FORMED = Map.of(
            "User-Agent", SHORT_TEXT,
            "X-Client-Version", SHORT_TEXT,
            "traceparent", TRACEPARENT,
            "tracestate", SHORT_TEXT);

    private PassedHeaders() {}

    static Map<String, String> upward(Exchange exchange, Dialect dialect) {
        Call call = exchange.call();
        var headers = new HashMap<String, String>();
        IF_WELL_FORMED.forEach((name, form) -> copy(call, name, form, headers));
        StorageConfig.Type storage = exchange.upstream().config().storage().type();
        // A staged table cannot be loaded, so its keys must come with it.
        if (storage == StorageConfig.Type.RELAY
                && exchange.operation().steps().stream().anyMatch(step -> step.type() == Step.Type.STAGE)) {
            headers.putAll(Upstream.ASK_FOR_KEYS);
        }
        // A 304 would leave the client with its old storage access.
        if (exchange.operation().route() == Route.LOAD_TABLE && storage == StorageConfig.Type.NONE) {
            copy(call, "If-None-Match", SHORT_TEXT, headers);
        }
        String key = call.header("Idempotency-Key");
        if (key != null && dialect.idempotencyKeyLifetime() != null) {
            headers.put("Idempotency-Key", ownKey(exchange, key));
        }
        return headers;
    }

    private static void copy(Call call, String name, Pattern form, Map<String, String> into) {
        String value = call.header(name);
        if (value != null && form.matcher(value).matches()) {
            into.put(name, value);
        }
    }

    /**
     * The upstream sees one login, so it would give one caller's stored answer to another, or for another request. The key
     * that it gets depends on both, and is still a version 7 UUID with the client's time.
     */
    private static String ownKey(Exchange exchange, String key) {
        if (!UUID_TEXT.matcher(key).matches()) {
            throw Refusal.badRequest("Idempotency-Key must be a UUID");
        }
        UUID given = UUID.fromString(key);
        try {
            var digest = MessageDigest.getInstance("SHA-256");
            digest.update(String.join(
                            "\n",
                            exchange.permit().decision().subject().principal().value(),
                            given.toString(),
                            exchange.call().toString(),
                            "")
                    .getBytes(UTF_8));
            ByteBuffer hash =
                    ByteBuffer.wrap(digest.digest(exchange.call().body().getBytes()));
            long timeAndVersion = (given.getMostSignificantBits() & ~0xffffL) | 0x7000;
            return new UUID(timeAndVersion | (hash.getLong() & 0xfff), (hash.getLong() >>> 2) | Long.MIN_VALUE)
                    .toString();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
