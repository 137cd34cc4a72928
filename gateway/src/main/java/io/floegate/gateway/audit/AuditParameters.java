package io.floegate.gateway.audit;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.config.Times;
import io.floegate.gateway.http.Refusal;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Parses the parameters of an auditor's question. One that was not given is empty, and a wrong one is a 400. */
@Internal
public final class AuditParameters {
    private AuditParameters() {}

    public static <T> Optional<T> read(String name, @Nullable String text, Function<String, T> parser) {
        try {
            return Optional.ofNullable(text).map(parser);
        } catch (IllegalArgumentException e) {
            throw Refusal.badRequest("The parameter '%s' is wrong: %s".formatted(name, e.getMessage()));
        }
    }

    public static Optional<Instant> time(String name, @Nullable String given, Instant now) {
        return read(name, given, text -> Times.parseOrAge(text, now));
    }

    public static Replay.Period period(@Nullable String since, @Nullable String until, Instant now) {
        return new Replay.Period(
                time("since", since, now).orElse(Instant.MIN),
                time("until", until, now).orElse(Instant.MAX));
    }

    public static Optional<String> oneOf(String name, @Nullable String given, List<String> known) {
        return read(
                name,
                given,
                text -> known.stream()
                        .filter(text::equalsIgnoreCase)
                        .findFirst()
                        .orElseThrow(() -> new IllegalArgumentException(
                                "'%.64s' is not one of %s".formatted(text, String.join(", ", known)))));
    }

    public static Optional<Integer> count(String name, @Nullable String given, int most) {
        return read(name, given, text -> {
            int count = text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
            if (count < 1 || count > most) {
                throw new IllegalArgumentException("it must be a number from 1 to " + most);
            }
            return count;
        });
    }
}
