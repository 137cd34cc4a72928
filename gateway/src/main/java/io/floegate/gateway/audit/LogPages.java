package io.floegate.gateway.audit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.reader.ReadReport;
import io.floegate.gateway.http.Json;
import io.floegate.projections.activity.Facets;
import io.floegate.projections.history.AccessHistory;
import io.floegate.projections.state.AccessState;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;

/** Answers one query of the audit log: a page of it, or what has come since an earlier reply. */
final class LogPages {
    private static final int FOLLOWED_AT_ONCE = 20;

    private final Trail trail;
    private final Auditor auditor;
    private final AuditQuery query;

    /** The entry that would be given up first is on top. */
    private final PriorityQueue<Entry> kept;

    LogPages(Trail trail, Auditor auditor, AuditQuery query) {
        this.trail = trail;
        this.auditor = auditor;
        this.query = query;
        this.kept = new PriorityQueue<>(
                Comparator.comparing(Entry::position, query.order().reversed()));
    }

    ObjectNode answer() {
        return query.follow() == null ? page() : following(query.follow());
    }

    private ObjectNode page() {
        Trail.Past past = trail.past(new AccessEntries(this::offer));
        return trail.read(query.topics(), view -> {
            Instant edge = query.page() == null ? null : query.page().time();
            view.find(
                    facets(past.history()),
                    edge != null && !query.fromNewest() ? edge : query.since(),
                    edge != null && query.fromNewest() ? edge : query.until(),
                    query.fromNewest(),
                    this::mayStillCount,
                    new ActivityEntries(this::offer));
            boolean truncated = kept.size() > query.limit();
            if (truncated) {
                kept.remove();
            }
            ReadReport report = past.report().plus(view.flaws());
            return reply(decision -> past.history().at(decision.revision()).orElse(auditor.state()))
                    .put("truncated", truncated)
                    .put("next", truncated ? kept.element().position().toString() : null)
                    .put(
                            "follow",
                            new AuditQuery.Bookmark(past.history().latest().revision(), view.ends()).toString())
                    .put("skipped-records", report.skipped())
                    .put("chain-breaks", report.breaks());
        });
    }

    private ObjectNode following(AuditQuery.Bookmark from) {
        Consumer<Entry> sink = entry -> {
            if (wanted(entry)) {
                kept.add(entry);
            }
        };
        var entries = new AccessEntries(sink);
        long revision = from.revision() >= auditor.state().revision()
                ? from.revision()
                : trail.past(step -> {
                            if (step.record().revision() > from.revision()) {
                                entries.accept(step);
                            }
                        })
                        .history()
                        .latest()
                        .revision();
        return trail.read(query.topics(), view -> {
            Map<String, Long> reached = from.ends();
            Map<String, Long> before;
            do {
                before = reached;
                reached = view.after(before, FOLLOWED_AT_ONCE, new ActivityEntries(sink));
            } while (kept.size() < query.limit() && !reached.equals(before));
            return reply(decision -> auditor.state())
                    .put("truncated", !reached.equals(before))
                    .put("follow", new AuditQuery.Bookmark(revision, reached).toString());
        });
    }

    /** The narrowest way into the index. A table is also looked for under the names that it had before. */
    private Set<String> facets(AccessHistory history) {
        if (query.job() != null) {
            return Set.of(Facets.job(query.job()));
        }
        if (query.object().isEmpty()) {
            return Set.of(
                    query.principal() != null
                            ? Facets.principal(query.principal())
                            : Entry.DENIED.equals(query.outcome()) ? Facets.REFUSED : Facets.ALL);
        }
        var facets = new HashSet<>(Set.of(Facets.name(query.object())));
        history.namesOfRenamed().forEach((id, names) -> {
            if (auditor.state()
                    .bindings()
                    .get(id)
                    .filter(binding -> query.names(binding.path()))
                    .isPresent()) {
                names.stream()
                        .filter(name -> !query.names(name))
                        .forEach(name -> facets.add(Facets.name(name.parts())));
            }
        });
        return facets;
    }

    private boolean wanted(Entry entry) {
        return query.matches(entry)
                && (query.names(entry.about().path())
                        || query.names(auditor.present(entry.about()).path()))
                && auditor.mayAudit(entry.about());
    }

    /** One more than the limit is kept, to tell whether there is a next page. */
    private void offer(Entry entry) {
        if (wanted(entry) && kept.add(entry) && kept.size() > query.limit() + 1) {
            kept.remove();
        }
    }

    private boolean mayStillCount(long second) {
        return kept.size() <= query.limit()
                || (query.fromNewest()
                        ? second >= kept.element().time().getEpochSecond()
                        : second <= kept.element().time().getEpochSecond());
    }

    private ObjectNode reply(Function<Decision, AccessState> stateOf) {
        ObjectNode json = Json.object();
        json.putArray("events")
                .addAll(kept.stream()
                        .sorted(Comparator.comparing(Entry::position))
                        .map(entry -> entry.toJson(stateOf))
                        .toList());
        return json;
    }
}
