package io.floegate.gateway.config;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Moments as people write them. */
public final class Times {
    private static final Pattern FORM = Pattern.compile(
            "(?i)(\\d{4})[-/](\\d\\d?)[-/](\\d\\d?)(?:[T\\h]\\h*(\\d\\d?):(\\d\\d)(:\\d\\d(?:[.,]\\d{1,9})?)?\\h*(Z|UTC|GMT|[+-]\\d\\d(?::?\\d\\d){0,2}))?");

    private Times() {}

    /** A date is its first moment, in UTC. A time without a zone is refused, since its writer's may be any. */
    public static Instant parse(String text) {
        Matcher parts = FORM.matcher(Words.strip(text));
        if (!parts.matches()) {
            throw malformed();
        }
        try {
            var date = LocalDate.of(number(parts, 1), number(parts, 2), number(parts, 3));
            if (parts.group(4) == null) {
                return date.atStartOfDay(ZoneOffset.UTC).toInstant();
            }
            String seconds = Objects.requireNonNullElse(parts.group(6), "").replace(',', '.');
            String zone = parts.group(7);
            return date.atTime(LocalTime.parse("%02d:%s%s".formatted(number(parts, 4), parts.group(5), seconds)))
                    .toInstant(Character.isLetter(zone.charAt(0)) ? ZoneOffset.UTC : ZoneOffset.of(zone));
        } catch (DateTimeException e) {
            throw malformed();
        }
    }

    /** Also takes {@code now}, and an age such as {@code 2h}. */
    public static Instant parseOrAge(String text, Instant now) {
        try {
            return text.strip().equalsIgnoreCase("now")
                    ? now
                    : text.matches("\\s*\\d{4}[-/].*")
                            ? parse(text)
                            : now.minus(Durations.parse(text.replaceFirst("(?i)\\s+ago\\s*$", "")));
        } catch (DateTimeException | IllegalArgumentException | ArithmeticException e) {
            throw new IllegalArgumentException(
                    "write a time with its zone, as 2030-01-31T09:00:00Z, a date, as 2030-01-31, or an age, as 2h", e);
        }
    }

    private static int number(Matcher parts, int group) {
        return Integer.parseInt(parts.group(group));
    }

    private static IllegalArgumentException malformed() {
        return new IllegalArgumentException("must be a date, or a time with its zone, such as 2030-01-31T09:00:00Z");
    }
}
