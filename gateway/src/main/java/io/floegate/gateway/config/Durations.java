package io.floegate.gateway.config;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time as people write them. */
public final class Durations {
    private static final Pattern TERM = Pattern.compile("\\s*(\\d{1,9})\\s*(ms|s|m|h|d)\\s*");
    private static final Map<String, ChronoUnit> UNITS = Map.of(
            "ms",
            ChronoUnit.MILLIS,
            "s",
            ChronoUnit.SECONDS,
            "m",
            ChronoUnit.MINUTES,
            "h",
            ChronoUnit.HOURS,
            "d",
            ChronoUnit.DAYS);

    private Durations() {}

    /** Reads {@code 200ms}, {@code 30s}, {@code 1h30m}, {@code 7d}, or ISO 8601 such as {@code PT30M}. */
    public static Duration parse(String text) {
        if (text.startsWith("P")) {
            try {
                return Duration.parse(text);
            } catch (DateTimeParseException e) {
                throw malformed();
            }
        }
        Duration sum = Duration.ZERO;
        Matcher term = TERM.matcher(text);
        do {
            if (!term.lookingAt()) {
                throw malformed();
            }
            sum = sum.plus(Long.parseLong(term.group(1)), requireNonNull(UNITS.get(term.group(2))));
            term.region(term.end(), text.length());
        } while (term.regionStart() < text.length());
        return sum;
    }

    private static IllegalArgumentException malformed() {
        return new IllegalArgumentException("must be a whole number with a unit, such as 200ms, 30s, 15m, 1h30m or 7d");
    }
}
