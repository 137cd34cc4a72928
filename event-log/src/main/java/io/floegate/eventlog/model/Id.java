package io.floegate.eventlog.model;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.security.SecureRandom;
import java.util.HexFormat;

/** The identity of something that the gateway minted. Unlike a name, it is never used twice. */
public record Id(@JsonValue String value) {
    private static final SecureRandom RANDOM = new SecureRandom();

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

    @Override
    public String toString() {
        return value;
    }
}
