package io.floegate.gateway.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.event.Idempotency;
import io.floegate.eventlog.seal.Digests;
import io.floegate.gateway.http.Call;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.identity.Caller;
import io.floegate.gateway.operation.Operation;
import io.floegate.gateway.operation.Step;
import io.floegate.gateway.upstream.Dialect;
import io.floegate.projections.activity.KeyedAttempts;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a request's {@code Idempotency-Key}. */
final class IdempotencyKeys {
    static final String HEADER = "Idempotency-Key";

    private static final Pattern UUID_TEXT = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private IdempotencyKeys() {}

    /** Absent unless the header holds a UUID. */
    static Optional<String> digestOf(@Nullable String header) {
        return Optional.ofNullable(header)
                .filter(UUID_TEXT.asMatchPredicate())
                .map(key -> digest(key.toLowerCase(Locale.ROOT)));
    }

    /** Absent for a request that changes nothing, which may simply run again. */
    static @Nullable Idempotency of(Call call, Caller caller, Operation operation) {
        return operation.steps().stream().allMatch(step -> step.type() == Step.Type.STAGE)
                ? null
                : digestOf(call.header(HEADER))
                        .map(key -> new Idempotency(
                                key,
                                // With the key in it, the log's readers cannot guess at a body that holds a secret.
                                digest(String.join(
                                        "\n",
                                        requireNonNull(call.header(HEADER)).toLowerCase(Locale.ROOT),
                                        caller.principal().value(),
                                        call + "?" + new TreeMap<>(call.query()),
                                        Digests.of(call.body().getBytes())))))
                        .orElse(null);
    }

    /**
     * The upstream sees one login, so it would give one caller's stored answer to another, or for another request. The key
     * that it gets depends on both, and is still a version 7 UUID with the client's time.
     */
    static Optional<String> forUpstream(Call call, Operation operation) {
        String given = call.header(HEADER);
        if (given != null && !UUID_TEXT.matcher(given).matches()) {
            throw Refusal.badRequest("Idempotency-Key must be a UUID");
        }
        return Optional.ofNullable(operation.idempotency()).map(known -> {
            ByteBuffer hash = ByteBuffer.wrap(HexFormat.of().parseHex(known.request()));
            long timeAndVersion = (UUID.fromString(requireNonNull(given)).getMostSignificantBits() & ~0xffffL) | 0x7000;
            return new UUID(timeAndVersion | (hash.getLong() & 0xfff), (hash.getLong() >>> 2) | Long.MIN_VALUE)
                    .toString();
        });
    }

    /** What clients are told: the upstream's lifetime, but no more than the gateway's own. */
    static Optional<String> lifetime(Dialect dialect) {
        try {
            return Optional.ofNullable(dialect.idempotencyKeyLifetime())
                    .map(text -> Collections.min(List.of(Duration.parse(text), KeyedAttempts.LIFETIME))
                            .toString());
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }

    private static String digest(String text) {
        return Digests.of(text.getBytes(UTF_8)).substring(0, 32);
    }
}
