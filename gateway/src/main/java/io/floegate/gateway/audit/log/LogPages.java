package io.floegate.gateway.audit.log;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.Internal;
import io.floegate.eventlog.reader.ReadReport;
import io.floegate.gateway.audit.Auditor;
import io.floegate.gateway.audit.HistoryCache;
import io.floegate.gateway.audit.Trail;
import io.floegate.gateway.http.Json;
import java.time.Instant;
import java.util.Comparator;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.function.Consumer;

/** Answers one query of the audit log: a page of it, or what has come since an earlier reply. */
@Internal
public final class LogPages {
    private static final int FOLLOWED_AT_ONCE = 20;

    private final Trail trail;
    private final EntryFilter selection;
    private final Auditor auditor;
    private final AuditQuery query;

    /** The entry that would be given up first is on top. */
    private final PriorityQueue<Entry> kept;

    public LogPages(Trail trail, HistoryCache recall, Auditor auditor, AuditQuery query) {
        this.trail = trail;
        this.selection = new EntryFilter(recall, auditor, query);
        this.auditor = auditor;
        this.query = query;
        this.kept = new PriorityQueue<>(
                Comparator.comparing(Entry::position, query.order().reversed()));
    }

    public ObjectNode answer() {
        return query.follow() == null ? page() : following(query.follow());
    }

    private ObjectNode page() {
        HistoryCache.Past first = selection.readAccess(0, this::offer);
        return trail.read(query.topics(), view -> {
            Instant edge = query.page() == null ? null : query.page().time();
            view.find(
                    selection.facets(first.history()),
                    edge != null && !query.fromNewest() ? edge : query.since(),
                    edge != null && query.fromNewest() ? edge : query.until(),
                    query.fromNewest(),
                    this::mayStillCount,
                    new ActivityEntries(this::offer));
            boolean truncated = kept.size() > query.limit();
            if (truncated) {
                kept.remove();
            }
            ReadReport report = first.report().plus(view.flaws());
            return reply().put("truncated", truncated)
                    .put("next", truncated ? kept.element().position().toString() : null)
                    .put("follow", new AuditQuery.Bookmark(first.revision(), view.ends()).toString())
                    .put("skipped-records", report.skipped())
                    .put("chain-breaks", report.breaks());
        });
    }

    private ObjectNode following(AuditQuery.Bookmark from) {
        Consumer<Entry> sink = entry -> {
            if (selection.wanted(entry)) {
                kept.add(entry);
            }
        };
        long revision = from.revision() >= auditor.state().revision()
                ? from.revision()
                : selection.readAccess(from.revision(), sink).revision();
        return trail.read(query.topics(), view -> {
            Map<String, Long> reached = from.ends();
            Map<String, Long> before;
            do {
                before = reached;
                reached = view.after(before, FOLLOWED_AT_ONCE, new ActivityEntries(sink));
            } while (kept.size() < query.limit() && !reached.equals(before));
            return reply().put("truncated", !reached.equals(before))
                    .put("follow", new AuditQuery.Bookmark(revision, reached).toString());
        });
    }

    /** One more than the limit is kept, to tell whether there is a next page. */
    private void offer(Entry entry) {
        if (selection.wanted(entry) && kept.add(entry) && kept.size() > query.limit() + 1) {
            kept.remove();
        }
    }

    private boolean mayStillCount(long second) {
        return kept.size() <= query.limit()
                || (query.fromNewest()
                        ? second >= kept.element().time().getEpochSecond()
                        : second <= kept.element().time().getEpochSecond());
    }

    private ObjectNode reply() {
        ObjectNode json = Json.object();
        // An age would mean another moment in the next call.
        if (query.since().isAfter(Instant.EPOCH)) {
            json.put("since", query.since().toString());
        }
        if (query.until().isAfter(Instant.EPOCH) && query.until().isBefore(Instant.MAX)) {
            json.put("until", query.until().toString());
        }

        json.putArray("events")
                .addAll(kept.stream()
                        .sorted(Comparator.comparing(Entry::position))
                        .map(entry -> entry.toJson(selection::stateOf))
                        .toList());
        return json;
    }
}
