package io.floegate.eventlog.model;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.security.SecureRandom;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** The identity of something that the gateway minted. Unlike a name, it is never used twice. */
public record Id(@JsonValue String value) {
    private static final SecureRandom RANDOM = new SecureRandom();
    private static final int TIME_DIGITS = 11;

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public Id {
        if (value.isEmpty()) {
            throw new IllegalArgumentException("An id cannot be empty");
        }
    }

    public static Id random() {
        var bytes = new byte[12];
        RANDOM.nextBytes(bytes);
        return new Id(HexFormat.of().formatHex(bytes));
    }

    /** An id that tells its own time, so that what it names can be found without an index of ids. It can be guessed. */
    public static Id at(Instant time) {
        HexFormat hex = HexFormat.of();
        return new Id(hex.toHexDigits(time.toEpochMilli(), TIME_DIGITS)
                + hex.toHexDigits(ThreadLocalRandom.current().nextLong(), 13));
    }

    /** Meaningful for an id from {@link #at}. */
    public Optional<Instant> time() {
        return value.matches("\\p{XDigit}{24}")
                ? Optional.of(Instant.ofEpochMilli(HexFormat.fromHexDigitsToLong(value, 0, TIME_DIGITS)))
                : Optional.empty();
    }

    @Override
    public String toString() {
        return value;
    }
}
