package io.floegate.gateway.audit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.TagName;
import io.floegate.eventlog.reader.ReadReport;
import io.floegate.gateway.http.Json;
import io.floegate.projections.activity.Facets;
import io.floegate.projections.history.AccessHistory;
import io.floegate.projections.state.AccessState;
import io.floegate.projections.state.Binding;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Answers one query of the audit log: a page of it, or what has come since an earlier reply. */
final class LogPages {
    private static final int FOLLOWED_AT_ONCE = 20;

    private final Trail trail;
    private final Auditor auditor;
    private final AuditQuery query;

    /** The entry that would be given up first is on top. */
    private final PriorityQueue<Entry> kept;

    private Trail.@Nullable Past past;
    private boolean readAgain;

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
        Trail.Past first = readAccess(0, this::offer);
        return trail.read(query.topics(), view -> {
            Instant edge = query.page() == null ? null : query.page().time();
            view.find(
                    facets(first.history()),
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
                    .put(
                            "follow",
                            new AuditQuery.Bookmark(first.history().latest().revision(), view.ends()).toString())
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
        long revision = from.revision() >= auditor.state().revision()
                ? from.revision()
                : readAccess(from.revision(), sink).history().latest().revision();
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

    /** The entries are given last, since what became of their objects comes later in the topic. */
    private Trail.Past readAccess(long afterRevision, Consumer<Entry> sink) {
        var found = new ArrayList<Entry>();
        var entries = new AccessEntries(entry -> {
            if (query.matches(entry)) {
                found.add(entry);
            }
        });
        Trail.Past read = trail.past(step -> {
            if (step.record().revision() > afterRevision) {
                entries.accept(step);
            }
        });
        past = read;
        found.forEach(sink);
        return read;
    }

    /** A follower asks every second, and mostly does without. */
    private AccessHistory history() {
        if (past == null) {
            past = trail.past(step -> {});
        }
        return past.history();
    }

    private AccessState stateOf(Decision decision) {
        if (decision.revision() == auditor.state().revision()) {
            return auditor.state();
        }
        // The index is asked after the access topic, and may be ahead of it.
        if (decision.revision() > history().latest().revision() && !readAgain) {
            readAgain = true;
            past = null;
        }
        return history().at(decision.revision()).orElse(auditor.state());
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
            if (query.names(names.get(names.size() - 1))) {
                names.stream()
                        .filter(name -> !query.names(name))
                        .forEach(name -> facets.add(Facets.name(name.parts())));
            }
        });
        return facets;
    }

    private boolean wanted(Entry entry) {
        if (!query.matches(entry)) {
            return false;
        }
        Entry.About about = identified(entry);
        return (query.names(about.path()) || isNamedByLastName(about))
                && (query.tag() == null || carries(about, entry.position().revision(), query.tag()))
                && auditor.mayAudit(about);
    }

    /** Then or now: data is often tagged long after it was first read. */
    private boolean carries(Entry.About about, long revision, TagName tag) {
        return Stream.concat(Stream.of(auditor.state()), history().at(revision).stream())
                .flatMap(state -> state.tags().carriedBy(about.path(), about.id()).stream())
                .anyMatch(carried -> carried.isA(tag));
    }

    /** A create, or a first request, was decided before its table had an id. A UUID alone will not do: it can be copied. */
    private Entry.About identified(Entry entry) {
        Entry.About about = entry.about();
        return about.id() != null || about.uuid() == null
                ? about
                : new Entry.About(
                        about.path(),
                        history()
                                .mintedFor(
                                        about.path(),
                                        about.uuid(),
                                        entry.position().revision())
                                .orElse(null),
                        about.uuid());
    }

    private boolean isNamedByLastName(Entry.About about) {
        Id id = about.id();
        return id != null
                && auditor.state()
                        .bindings()
                        .get(id)
                        .map(Binding::path)
                        .or(() -> history().lastNameOf(id))
                        .filter(name -> query.names(name) && auditor.mayAudit(new Entry.About(name, id, null)))
                        .isPresent();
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
                        .map(entry -> entry.toJson(this::stateOf))
                        .toList());
        return json;
    }
}
