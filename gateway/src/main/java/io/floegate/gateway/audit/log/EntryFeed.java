package io.floegate.gateway.audit.log;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.reader.KafkaSource;
import io.floegate.gateway.audit.AuditParameters;
import io.floegate.gateway.audit.Trail;
import io.floegate.gateway.http.Refusal;
import io.floegate.projections.activity.ActivityView;
import io.floegate.projections.history.StoredHistory;
import io.floegate.projections.state.AccessState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every entry of the log, a page at a time, for a reader that keeps a copy of them or passes them on. */
@Internal
public final class EntryFeed {
    private static final int ENTRIES_OF_A_PAGE = 2000;
    private static final int RECORDS_AT_ONCE = 5;
    private static final int REVISIONS_OF_A_PAGE = 500;

    /** @param revised whether it replaces an entry with its id from before the page, or from earlier in it */
    public record Item(Entry entry, ObjectNode json, boolean revised) {}

    /**
     * @param position where the next page begins; it means the same on every node
     * @param expired the records of reads that Kafka dropped before this page could hold them
     */
    public record Page(List<Item> items, String position, boolean more, long expired) {}

    private record Found(Entry entry, boolean revised) {}

    private record Reached(Map<String, Long> ends, boolean more, long expired) {}

    private final Trail trail;

    private final List<Found> found = new ArrayList<>();

    private EntryFeed(Trail trail) {
        this.trail = trail;
    }

    /**
     * An attempt comes at once, and again when it gets an outcome.
     *
     * @param position absent for the beginning of the log
     */
    public static Page after(@Nullable String position, Trail trail) {
        AuditQuery.Bookmark from = AuditParameters.read("after", position, AuditQuery.Bookmark::parse)
                .orElse(new AuditQuery.Bookmark(0, Map.of()));
        var feed = new EntryFeed(trail);
        Reached activity = trail.read(Trail.WITH_READS, view -> {
            Map<String, Long> ends = view.ends();
            if (from.ends().entrySet().stream()
                    .anyMatch(end -> end.getValue() > ends.getOrDefault(end.getKey(), -1L))) {
                throw notOfThisLog();
            }
            return feed.readActivity(
                    view,
                    from.ends(),
                    at -> view.changesAfter(at, RECORDS_AT_ONCE, feed.adding(false), feed.adding(true)));
        });
        return feed.withAccess(from.revision(), activity);
    }

    /**
     * An attempt comes once it has an outcome.
     *
     * @param state the node's own, which spares the history while access does not change
     */
    public static Page concludedAfter(String position, Trail trail, Supplier<AccessState> state) {
        AuditQuery.Bookmark from = AuditQuery.Bookmark.parse(position);
        var feed = new EntryFeed(trail);
        Reached activity = trail.read(
                Trail.WITH_READS,
                view -> feed.readActivity(
                        view, from.ends(), at -> view.after(at, RECORDS_AT_ONCE, feed.adding(false))));
        AccessState now = state.get();
        return now.revision() <= from.revision()
                        && feed.found.stream()
                                .flatMap(one -> Stream.ofNullable(one.entry().decision()))
                                .allMatch(decision -> decision.revision() == now.revision())
                ? feed.page(from.revision(), false, activity, decision -> now)
                : feed.withAccess(from.revision(), activity);
    }

    /** The position after everything that there is now. */
    public static String end(Trail trail, AccessState state) {
        var ends = new HashMap<String, Long>();
        try (var source = new KafkaSource(trail.log())) {
            Trail.WITH_READS.forEach(topic -> source.extents(topic)
                    .forEach(extent -> ends.put(ActivityView.nameOf(topic, extent), extent.end())));
        }
        return new AuditQuery.Bookmark(state.revision(), ends).toString();
    }

    private ActivityEntries adding(boolean revised) {
        return new ActivityEntries(entry -> found.add(new Found(entry, revised)));
    }

    private Reached readActivity(ActivityView view, Map<String, Long> from, UnaryOperator<Map<String, Long>> readOn) {
        Map<String, Long> reached = from;
        Map<String, Long> before;
        do {
            before = reached;
            reached = readOn.apply(before);
        } while (found.size() < ENTRIES_OF_A_PAGE && !reached.equals(before));
        return new Reached(reached, !reached.equals(view.ends()), view.expiredAfter(from));
    }

    /** The history is read after the activity, so that it has the state of each decision. */
    private Page withAccess(long from, Reached activity) {
        StoredHistory history = trail.history().read();
        long head = history.revision();
        if (from > head) {
            throw notOfThisLog();
        }
        long revision = Math.min(head, from + REVISIONS_OF_A_PAGE);
        history.retrace(from, revision, new AccessEntries(entry -> found.add(new Found(entry, false))));
        return page(
                revision,
                revision < head,
                activity,
                decision -> history.at(decision.revision()).orElseGet(history::latest));
    }

    private Page page(long revision, boolean moreRevisions, Reached activity, Function<Decision, AccessState> stateOf) {
        return new Page(
                found.stream()
                        .map(one -> new Item(one.entry(), one.entry().toJson(stateOf), one.revised()))
                        .toList(),
                new AuditQuery.Bookmark(revision, activity.ends()).toString(),
                activity.more() || moreRevisions,
                activity.expired());
    }

    private static Refusal notOfThisLog() {
        return Refusal.conflict(
                "The table has come further than this log goes, so it is of another realm, or from before a restore: name a new table");
    }
}
