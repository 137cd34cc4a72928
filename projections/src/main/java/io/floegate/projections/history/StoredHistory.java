package io.floegate.projections.history;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.chain.AccessRecord;
import io.floegate.eventlog.chain.ChainHead;
import io.floegate.eventlog.chain.Keyring;
import io.floegate.eventlog.event.Change;
import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.reader.ReadReport;
import io.floegate.projections.history.AccessHistory.Origin;
import io.floegate.projections.history.AccessHistory.Step;
import io.floegate.projections.history.Key.Table;
import io.floegate.projections.state.AccessState;
import io.floegate.projections.state.Places;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.LongPredicate;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * The access topic up to one revision, as a {@link HistoryIndex} holds it. It reads only what it is asked for, and so do its
 * states. Those may lack the job tokens, on which no decision rests, and the indexes by location: see {@link #forReplay}. Thread-safe; calls block.
 */
@Internal
public final class StoredHistory {

    /** Where the history of a namespace begins. What lies before is of others that had its name. */
    public record Beginning(long revision, Instant time, boolean dropped) {}

    record Use(Id id, Instant at) {}

    private record Cursor(Key facet, long revision) {}

    private final Rows rows;
    private final StoredStates states;
    private final ChainHead head;
    private final long skipped;
    private final AccessState live;
    private final long liveSince;

    /** @param live a state that is in the heap anyway, which answers for the revisions that share it */
    StoredHistory(Rows rows, StoredStates states, ChainHead head, long skipped, AccessState live) {
        this.rows = rows;
        this.states = states;
        this.head = head;
        this.skipped = skipped;
        this.live = live;
        this.liveSince = live.revision() <= head.revision() ? states.lastChange(live.revision()) : -1;
    }

    public long revision() {
        return head.revision();
    }

    public Keyring keys() {
        return head.keys();
    }

    public ReadReport report() {
        return new ReadReport(skipped, 0);
    }

    public AccessState latest() {
        return at(revision()).orElseThrow();
    }

    /** Empty for a revision that the log does not have. */
    public Optional<AccessState> at(long revision) {
        if (revision < 1 || revision > revision()) {
            return Optional.of(AccessState.EMPTY).filter(state -> revision == 0);
        }
        Instant time = timeOf(revision);
        return Optional.of(
                states.lastChange(revision) == liveSince
                        ? StoredStates.moved(live, revision, time)
                        : states.at(revision, time));
    }

    /** With every change made at or before that moment. */
    public AccessState at(Instant moment) {
        return at(revisionAt(moment)).orElseThrow();
    }

    /** The last one that was made in or before that millisecond. */
    public long revisionAt(Instant moment) {
        if (moment.isAfter(head.time()) || moment.isBefore(Instant.EPOCH)) {
            return moment.isAfter(head.time()) ? revision() : 0;
        }
        Key times = Key.of(Table.REVISIONS_BY_TIME);
        return rows.floor(times, times.and(moment.toEpochMilli()).and(revision()))
                .map(row -> row.key().lastNumber())
                .orElse(0L);
    }

    /** With states on which any decision can be made again. Those of that period are quick to get. */
    public History forReplay(Instant since, Instant until) {
        long first = revisionAt(since);
        long last = Math.max(first, revisionAt(until));
        return new LocatedHistory(this, first, last, states.changesOf(Places.class, first, last));
    }

    /** Those that led from one revision to a later one. The stream is lazy. */
    public Stream<AccessRecord> records(long from, long to) {
        return LongStream.rangeClosed(Math.max(from, 0) + 1, Math.min(to, revision()))
                .mapToObj(this::record);
    }

    /** Gives the steps again that led from one revision to a later one. */
    public void retrace(long from, long to, Consumer<Step> sink) {
        records(from, to).forEach(record -> {
            AccessState state = at(record.revision() - 1).orElseThrow();
            int left = record.changes().size();
            for (Change change : record.changes()) {
                AccessState before = state;
                state = --left == 0 ? at(record.revision()).orElseThrow() : StoredStates.after(before, record, change);
                sink.accept(new Step(record, change, before, state));
            }
        });
    }

    /**
     * As {@link #retrace}, but only for the records with a step under one of the facets.
     *
     * @param goesOn is asked before each further second, counted from the epoch
     */
    public void find(
            Set<String> facets, long from, long to, boolean newestFirst, LongPredicate goesOn, Consumer<Step> sink) {
        long last = Math.min(to, revision());
        if (from >= last) {
            return;
        }
        Comparator<Cursor> order = Comparator.comparingLong(Cursor::revision);
        var cursors = new PriorityQueue<>(newestFirst ? order.reversed() : order);
        BiConsumer<Key, Long> seek = (facet, revision) -> (newestFirst
                        ? rows.floor(facet, facet.and(revision))
                        : rows.ceiling(facet, facet.and(revision)))
                .map(row -> new Cursor(facet, row.key().lastNumber()))
                .filter(cursor -> cursor.revision() > from && cursor.revision() <= last)
                .ifPresent(cursors::add);
        facets.forEach(facet -> seek.accept(Key.of(Table.FACETS).and(facet), newestFirst ? last : from + 1));
        long given = -1;
        long second = -1;
        for (Cursor next = cursors.poll(); next != null; next = cursors.poll()) {
            if (next.revision() != given) {
                given = next.revision();
                long before = second;
                second = timeOf(given).getEpochSecond();
                if (second != before && !goesOn.test(second)) {
                    return;
                }
                retrace(given - 1, given, sink);
            }
            seek.accept(next.facet(), newestFirst ? given - 1 : given + 1);
        }
    }

    /** The decisions with that id that made a change. */
    public Stream<Decision> decisionsWith(Id id) {
        return recordsUnder(Key.of(Table.DECISIONS).and(id))
                .flatMap(AccessRecord::decisions)
                .filter(decision -> decision.id().equals(id));
    }

    /** Those that put a policy in force, in order. */
    public Stream<AccessRecord> policyRecords() {
        return recordsUnder(Key.of(Table.POLICIES));
    }

    /** When each principal last made a change, and each grant last carried one. */
    public void lastUses(BiConsumer<Id, Instant> sink) {
        rows.under(Key.of(Table.USES)).map(row -> row.as(Use.class)).forEach(use -> sink.accept(use.id(), use.at()));
    }

    public Optional<Origin> originOf(Id grant) {
        return origin(rows.get(Key.of(Table.GRANTED).and(grant)));
    }

    /** Of the assignment that stood at that revision. */
    public Optional<Origin> originOf(Id role, Grantee holder, long revision) {
        Key start = assignmentsOf(role, holder);
        return origin(rows.floor(start, start.and(revision)));
    }

    public Optional<Origin> revocationOf(Id grant) {
        return origin(rows.get(Key.of(Table.REVOKED).and(grant)));
    }

    /** Every name of the tables and views that were renamed, and whose last name is that one or lies under it. */
    public Set<ObjectPath> namesOfRenamedTo(List<String> name) {
        return rows.under(Key.of(Table.RENAMED).and(name))
                .map(row -> namesOf(row.as(Id.class)))
                .filter(names ->
                        Collections.indexOfSubList(names.get(names.size() - 1).parts(), name) == 0)
                .flatMap(List::stream)
                .collect(Collectors.toSet());
    }

    /** It is known even when the state has forgotten the object. */
    public Optional<ObjectPath> lastNameOf(Id object) {
        return namesOf(object).stream().reduce((earlier, later) -> later);
    }

    /** The first id, from that revision on, that was minted for that name and UUID. */
    public Optional<Id> mintedFor(ObjectPath path, String uuid, long revision) {
        Key start = birthsOf(path, uuid);
        return rows.ceiling(start, start.and(revision)).map(row -> row.as(Id.class));
    }

    /** Of the latest namespace with that name. Empty if none was ever created or dropped through the gateway. */
    public Optional<Beginning> beginningOf(ObjectPath namespace) {
        return rows.get(keyOfNamespace(namespace)).map(row -> row.as(Beginning.class));
    }

    static Key keyOfNamespace(ObjectPath namespace) {
        return Key.of(Table.NAMESPACES).and(namespace.parts());
    }

    static Key assignmentsOf(Id role, Grantee holder) {
        return Key.of(Table.ASSIGNED).and(role).and(holder.type().name()).and(holder.key());
    }

    static Key birthsOf(ObjectPath path, String uuid) {
        return Key.of(Table.BIRTHS).and(path.kind().name()).and(path.toString()).and(uuid);
    }

    private Optional<Origin> origin(Optional<Rows.Row> row) {
        return row.map(found -> found.as(Origin.class)).filter(origin -> origin.revision() <= revision());
    }

    private List<ObjectPath> namesOf(Id object) {
        return rows.get(Key.of(Table.NAMES).and(object))
                .map(row -> List.of(row.as(ObjectPath[].class)))
                .orElse(List.of());
    }

    private Stream<AccessRecord> recordsUnder(Key start) {
        return rows.under(start)
                .map(row -> row.key().lastNumber())
                .filter(revision -> revision <= revision())
                .map(this::record);
    }

    private AccessRecord record(long revision) {
        return rows.require(Key.of(Table.RECORDS).and(revision)).as(AccessRecord.class);
    }

    private Instant timeOf(long revision) {
        return rows.require(Key.of(Table.TIMES).and(revision)).as(Instant.class);
    }
}
