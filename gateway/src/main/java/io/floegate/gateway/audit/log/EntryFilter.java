package io.floegate.gateway.audit.log;

import static java.util.Map.entry;

import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.TagName;
import io.floegate.gateway.audit.Auditor;
import io.floegate.projections.activity.Facets;
import io.floegate.projections.history.HistoryIndex;
import io.floegate.projections.history.StoredHistory;
import io.floegate.projections.state.AccessState;
import io.floegate.projections.state.Binding;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells which entries a query means and the caller may see, and where in the index to look for them. Used by one thread. */
final class EntryFilter {
    private final HistoryIndex index;
    private final Auditor auditor;
    private final AuditQuery query;
    private @Nullable StoredHistory past;
    private boolean readAgain;

    EntryFilter(HistoryIndex index, Auditor auditor, AuditQuery query) {
        this.index = index;
        this.auditor = auditor;
        this.query = query;
    }

    /**
     * Gives the entries for the changes of access after that revision, as far as the query can mean them.
     *
     * @param goesOn is asked before each further second
     */
    StoredHistory readAccess(long afterRevision, boolean newestFirst, LongPredicate goesOn, Consumer<Entry> sink) {
        StoredHistory history = index.read();
        past = history;
        if (query.mayMeanChangesOfAccess()) {
            long before = query.earliest().isAfter(Instant.EPOCH)
                    ? history.revisionAt(query.earliest().minusMillis(1))
                    : 0;
            history.find(
                    AccessFacets.of(kind -> query.kind() == null || query.kind() == kind, facets(history)),
                    Math.max(afterRevision, before),
                    history.revisionAt(query.latest()),
                    newestFirst,
                    goesOn,
                    new AccessEntries(sink));
        }
        return history;
    }

    /** A follower asks every second, and mostly does without. */
    private StoredHistory history() {
        if (past == null) {
            past = index.read();
        }
        return past;
    }

    AccessState stateOf(Decision decision) {
        if (decision.revision() == auditor.state().revision()) {
            return auditor.state();
        }
        // The index is asked after the access topic, and may be ahead of it.
        if (decision.revision() > history().revision() && !readAgain) {
            readAgain = true;
            past = null;
        }
        return history().at(decision.revision()).orElse(auditor.state());
    }

    /** The narrowest way into the index. A table is also looked for under the names that it had before. */
    Set<String> facets(StoredHistory history) {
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
        history.namesOfRenamedTo(query.object()).stream()
                .filter(name -> !query.names(name))
                .forEach(name -> facets.add(Facets.name(name.parts())));
        return facets;
    }

    boolean wanted(Entry entry) {
        if (!query.matches(entry)) {
            return false;
        }
        Entry.About about = identified(entry);
        return (query.names(about.path()) || isNamedByLastName(about))
                && (query.objectId() == null || query.objectId().equals(about.id()))
                && (query.tag() == null
                        || entry.masks(query.tag())
                        || carries(about, entry.position().revision(), query.tag()))
                && auditor.mayAudit(about, entry.time());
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
}
