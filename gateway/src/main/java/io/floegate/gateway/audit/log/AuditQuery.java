package io.floegate.gateway.audit.log;

import static java.util.stream.Collectors.joining;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.Outcome;
import io.floegate.eventlog.kafka.Topic;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Subject;
import io.floegate.eventlog.model.TagName;
import io.floegate.gateway.api.AuditLogEndpoints.LogQuery;
import io.floegate.gateway.audit.AuditParameters;
import io.floegate.gateway.audit.Replay;
import io.floegate.gateway.audit.Trail;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which entries a caller wants.
 *
 * @param object the parts of a name, which also matches everything under it; empty for all
 * @param quiet leaves out allowed look-ups, such as the console makes itself
 * @param since inclusive
 * @param until exclusive
 * @param page where the page before this one ended
 * @param follow where an earlier reply ended, to get what has come since
 */
@Internal
public record AuditQuery(
        @Nullable String principal,
        List<String> object,
        @Nullable Id objectId,
        @Nullable EntryKind kind,
        @Nullable String outcome,
        @Nullable String job,
        @Nullable TagName tag,
        boolean quiet,
        Instant since,
        Instant until,
        int limit,
        boolean fromNewest,
        Entry.@Nullable Position page,
        @Nullable Bookmark follow) {

    private static final int DEFAULT_LIMIT = 1000;
    private static final int MAX_LIMIT = 10_000;
    private static final List<String> KINDS =
            Stream.of(EntryKind.values()).map(EntryKind::label).toList();
    private static final List<String> OUTCOMES = Stream.concat(
                    Stream.of(Entry.ALLOWED, Entry.DENIED),
                    Stream.of(Outcome.values()).map(Outcome::label))
            .toList();

    /** How far a reader has come in each topic. It means the same on every node. */
    record Bookmark(long revision, Map<String, Long> ends) {
        static Bookmark parse(String text) {
            if (!text.matches("\\d{1,18}(\\.[a-z]\\d{1,6}-\\d{1,18})*+")) {
                throw new IllegalArgumentException("it must be as a reply gave it");
            }
            List<String> parts = List.of(text.split("\\.", -1));
            return new Bookmark(
                    Long.parseLong(parts.get(0)),
                    parts.stream()
                            .skip(1)
                            .map(part -> part.split("-", 2))
                            .collect(Collectors.toMap(
                                    pair -> pair[0], pair -> Long.parseLong(pair[1]), (first, again) -> first)));
        }

        @Override
        public String toString() {
            return revision
                    + new TreeMap<>(ends)
                            .entrySet().stream()
                                    .map(end -> "." + end.getKey() + "-" + end.getValue())
                                    .collect(joining());
        }
    }

    public static AuditQuery parse(LogQuery query, Instant now) {

        Replay.Period period = AuditParameters.period(query.since(), query.until(), now);
        return new AuditQuery(
                query.principal(),
                AuditParameters.read("object", query.object(), ObjectPath::split)
                        .orElse(List.of()),
                AuditParameters.read("objectId", query.objectId(), Id::new).orElse(null),
                AuditParameters.oneOf("kind", query.kind(), KINDS)
                        .map(text -> EntryKind.valueOf(text.toUpperCase(Locale.ROOT)))
                        .orElse(null),
                AuditParameters.oneOf("outcome", query.outcome(), OUTCOMES).orElse(null),
                query.job(),
                AuditParameters.read("tag", query.tag(), TagName::parse).orElse(null),
                AuditParameters.oneOf("quiet", query.quiet(), List.of("true", "false"))
                        .equals(Optional.of("true")),
                period.since(),
                period.until(),
                AuditParameters.count("limit", query.limit(), MAX_LIMIT).orElse(DEFAULT_LIMIT),
                AuditParameters.oneOf("from", query.from(), List.of("newest", "oldest"))
                        .orElse("newest")
                        .equals("newest"),
                AuditParameters.read("page", query.page(), Entry.Position::parse)
                        .orElse(null),
                AuditParameters.read("follow", query.follow(), Bookmark::parse).orElse(null));
    }

    /** Everything but the object, for which the state is needed. */
    boolean matches(Entry entry) {
        Subject subject = entry.decision() == null ? null : entry.decision().subject();
        return (kind == null || kind == entry.kind())
                && (principal == null
                        || principal.equals(entry.principal())
                        || (subject != null
                                && subject.actor() != null
                                && principal.equals(subject.actor().name())))
                && (outcome == null || outcome.equals(entry.outcome()))
                && (job == null || job.equals(entry.job()))
                && !(quiet && entry.isLookUp())
                && !entry.time().isBefore(since)
                && entry.time().isBefore(until)
                && (page == null || order().compare(entry.position(), page) > 0);
    }

    /** Of the period, or of what earlier pages have left of it. */
    Instant earliest() {
        return page != null && !fromNewest ? page.time() : since;
    }

    Instant latest() {
        return page != null && fromNewest ? page.time() : until;
    }

    /** In which pages are filled. */
    Comparator<Entry.Position> order() {
        return fromNewest ? Comparator.reverseOrder() : Comparator.naturalOrder();
    }

    boolean names(ObjectPath path) {
        return path.depth() >= object.size()
                && path.parts().subList(0, object.size()).equals(object);
    }

    boolean mayMeanChangesOfAccess() {
        return (kind == null || !kind.isActivity()) && (outcome == null || outcome.equals(Outcome.COMMITTED.label()));
    }

    Set<Topic> topics() {
        return (kind == null || kind.isRead())
                        && (outcome == null || outcome.equals(Entry.ALLOWED) || outcome.equals(Entry.DENIED))
                ? Trail.WITH_READS
                : Trail.ACTIVITY;
    }
}
