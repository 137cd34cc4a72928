package io.floegate.gateway.config;

import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Lengths of time as people write them. */
public final class Durations {
    private static final Pattern TERM = Pattern.compile("\\h*(\\d{1,9})\\h*([A-Za-z]+)\\h*");

    private Durations() {}

    /** Reads {@code 200ms}, {@code 1h30m}, {@code 7d}, {@code 2 hours}, or ISO 8601 such as {@code PT30M}, in any case. */
    public static Duration parse(String written) {
        String text = Words.strip(written);
        if (text.startsWith("P") || text.startsWith("p")) {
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
            sum = sum.plus(unit(term.group(2)).getDuration().multipliedBy(Long.parseLong(term.group(1))));
            term.region(term.end(), text.length());
        } while (term.regionStart() < text.length());
        return sum;
    }

    private static ChronoUnit unit(String word) {
        if (word.equals("M")) {
            throw new IllegalArgumentException(
                    "has the unit M, which could be minutes or months: write m, or count in d");
        }
        return switch (word.toLowerCase(Locale.ROOT)) {
            case "ms", "millisecond", "milliseconds" -> ChronoUnit.MILLIS;
            case "s", "sec", "secs", "second", "seconds" -> ChronoUnit.SECONDS;
            case "m", "min", "mins", "minute", "minutes" -> ChronoUnit.MINUTES;
            case "h", "hr", "hrs", "hour", "hours" -> ChronoUnit.HOURS;
            case "d", "day", "days" -> ChronoUnit.DAYS;
            case "w", "week", "weeks" -> ChronoUnit.WEEKS;
            default -> throw malformed();
        };
    }

    private static IllegalArgumentException malformed() {
        return new IllegalArgumentException("must be a whole number with a unit, such as 200ms, 30s, 15m, 1h30m or 7d");
    }
}
