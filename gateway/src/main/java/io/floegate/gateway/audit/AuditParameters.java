package io.floegate.gateway.audit;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.config.Times;
import io.floegate.gateway.http.Refusal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;

/** The parameters of an auditor's question. */
@Internal
public record AuditParameters(Map<String, String> parameters) {
    /** One that is misspelled is refused, since ignoring it would give a wrong answer that looks right. */
    public AuditParameters only(String... known) {
        for (String name : parameters.keySet()) {
            if (!List.of(known).contains(name)) {
                throw Refusal.badRequest(
                        "Unknown parameter '%.64s'; there are %s".formatted(name, String.join(", ", known)));
            }
        }
        return this;
    }

    public <T> Optional<T> read(String name, Function<String, T> parser) {
        try {
            return Optional.ofNullable(parameters.get(name)).map(parser);
        } catch (IllegalArgumentException e) {
            throw Refusal.badRequest("The parameter '%s' is wrong: %s".formatted(name, e.getMessage()));
        }
    }

    public Optional<String> text(String name) {
        return read(name, Function.identity());
    }

    public String required(String name) {
        return text(name).orElseThrow(() -> missing(name));
    }

    public Optional<Instant> time(String name, Instant now) {
        return read(name, text -> Times.parseOrAge(text, now));
    }

    public Replay.Period period(Instant now) {
        return new Replay.Period(
                time("since", now).orElse(Instant.MIN), time("until", now).orElse(Instant.MAX));
    }

    public Optional<String> oneOf(String name, List<String> known) {
        return read(
                name,
                text -> known.stream()
                        .filter(text::equalsIgnoreCase)
                        .findFirst()
                        .orElseThrow(() -> new IllegalArgumentException(
                                "'%.64s' is not one of %s".formatted(text, String.join(", ", known)))));
    }

    public Optional<Integer> count(String name, int most) {
        return read(name, text -> {
            int count = text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
            if (count < 1 || count > most) {
                throw new IllegalArgumentException("it must be a number from 1 to " + most);
            }
            return count;
        });
    }

    public static Refusal missing(String name) {
        return Refusal.badRequest("The parameter '%s' is missing".formatted(name));
    }
}
