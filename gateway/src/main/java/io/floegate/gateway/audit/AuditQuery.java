package io.floegate.gateway.audit;

import io.floegate.eventlog.event.Outcome;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.config.Durations;
import io.floegate.gateway.http.Refusal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which entries a caller wants.
 *
 * @param object the parts of a name, which also matches everything under it; empty for all
 * @param since inclusive
 * @param until exclusive
 * @param limit how many of the newest matches to give
 */
record AuditQuery(
        @Nullable String principal,
        List<String> object,
        @Nullable EntryKind kind,
        @Nullable String outcome,
        Instant since,
        Instant until,
        int limit) {
    private static final int DEFAULT_LIMIT = 1000;
    private static final int MAX_LIMIT = 10_000;
    private static final List<String> PARAMETERS =
            List.of("principal", "object", "kind", "outcome", "since", "until", "limit");
    private static final List<String> KINDS =
            Stream.of(EntryKind.values()).map(EntryKind::label).toList();
    private static final List<String> OUTCOMES = Stream.concat(
                    Stream.of(Entry.ALLOWED, Entry.DENIED),
                    Stream.of(Outcome.values()).map(Outcome::label))
            .toList();

    /** A filter that is misspelled is refused, since ignoring it would give a wrong answer that looks right. */
    static AuditQuery parse(Map<String, String> query, Instant now) {
        for (String name : query.keySet()) {
            if (!PARAMETERS.contains(name)) {
                throw Refusal.badRequest(
                        "Unknown filter '%s'; the filters are %s".formatted(name, String.join(", ", PARAMETERS)));
            }
        }
        return new AuditQuery(
                query.get("principal"),
                read(query, "object", ObjectPath::split).orElse(List.of()),
                read(query, "kind", text -> EntryKind.valueOf(oneOf(KINDS, text).toUpperCase(Locale.ROOT)))
                        .orElse(null),
                read(query, "outcome", text -> oneOf(OUTCOMES, text)).orElse(null),
                read(query, "since", text -> time(text, now)).orElse(Instant.MIN),
                read(query, "until", text -> time(text, now)).orElse(Instant.MAX),
                read(query, "limit", AuditQuery::limit).orElse(DEFAULT_LIMIT));
    }

    /** Everything but the object, for which the state is needed. */
    boolean matches(Entry entry) {
        return (kind == null || kind == entry.kind())
                && (principal == null || principal.equals(entry.principal()))
                && (outcome == null || outcome.equals(entry.outcome()))
                && !entry.time().isBefore(since)
                && entry.time().isBefore(until);
    }

    boolean names(ObjectPath path) {
        return path.depth() >= object.size()
                && path.parts().subList(0, object.size()).equals(object);
    }

    boolean wantsReads() {
        return (kind == null || kind.isRead())
                && (outcome == null || outcome.equals(Entry.ALLOWED) || outcome.equals(Entry.DENIED));
    }

    private static <T> Optional<T> read(Map<String, String> query, String name, Function<String, T> parser) {
        try {
            return Optional.ofNullable(query.get(name)).map(parser);
        } catch (IllegalArgumentException e) {
            throw Refusal.badRequest("The filter '%s' is wrong: %s".formatted(name, e.getMessage()));
        }
    }

    private static String oneOf(List<String> known, String text) {
        if (!known.contains(text)) {
            throw new IllegalArgumentException("'%s' is not one of %s".formatted(text, String.join(", ", known)));
        }
        return text;
    }

    private static Instant time(String text, Instant now) {
        try {
            if (!text.matches("\\d{4}-.*")) {
                return now.minus(Durations.parse(text));
            }
            return text.contains("T")
                    ? OffsetDateTime.parse(text).toInstant()
                    : LocalDate.parse(text).atStartOfDay(ZoneOffset.UTC).toInstant();
        } catch (DateTimeException | IllegalArgumentException | ArithmeticException e) {
            throw new IllegalArgumentException(
                    "write a time as 2026-01-31T09:00:00Z, as 2026-01-31, or as an age such as 2h", e);
        }
    }

    private static int limit(String text) {
        int limit = text.matches("\\d{1,9}") ? Integer.parseInt(text) : 0;
        if (limit < 1 || limit > MAX_LIMIT) {
            throw new IllegalArgumentException("it must be a number from 1 to " + MAX_LIMIT);
        }
        return limit;
    }
}
