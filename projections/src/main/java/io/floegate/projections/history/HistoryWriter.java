package io.floegate.projections.history;

import com.fasterxml.jackson.databind.ObjectWriter;
import io.floegate.eventlog.chain.AccessChain;
import io.floegate.eventlog.chain.AccessRecord;
import io.floegate.eventlog.chain.ChainHead;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.Change;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.kafka.LogUnavailableException;
import io.floegate.eventlog.kafka.Topic;
import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.reader.Extent;
import io.floegate.eventlog.reader.KafkaSource;
import io.floegate.projections.history.AccessHistory.Origin;
import io.floegate.projections.history.AccessHistory.Step;
import io.floegate.projections.history.Key.Table;
import io.floegate.projections.state.AccessState;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Adds the access topic's new records to the rows, each with the position that it brings. One thread owns it, and not after a failure. */
final class HistoryWriter {

    private static final Key HEAD = Key.of(Table.HEAD);
    private static final ObjectWriter JSON = Rows.JSON.writer();
    private static final byte[] NOTHING = new byte[0];

    /** @param offset of the record that made the revision */
    private record Position(long offset, ChainHead head, long skipped, long voided) {}

    private final Rows rows;
    private final StoredStates states;
    private final AccessChain chain;
    private final Function<Step, Set<String>> facets;
    private AccessState state = AccessState.EMPTY;
    private volatile long next;

    HistoryWriter(LogSettings settings, Rows rows, Function<Step, Set<String>> facets) {
        this.rows = rows;
        this.states = new StoredStates(rows);
        this.facets = facets;
        // The node's replica reports what is skipped.
        this.chain = new AccessChain(settings, (offset, why) -> {});
    }

    /** Goes on where the rows end, if they are of this very log. */
    boolean resume(KafkaSource source) {
        Position last = rows.get(HEAD).map(row -> row.as(Position.class)).orElse(null);
        if (last == null || !source.holds(last.offset(), last.head())) {
            return false;
        }
        chain.resume(last.head(), last.skipped(), last.voided());
        state = states.at(last.head().revision(), last.head().time());
        next = last.offset() + 1;
        return true;
    }

    /** The first offset that has not been read. */
    long next() {
        return next;
    }

    /** @param afterEachRecord may throw, to stop */
    StoredHistory readOn(KafkaSource source, AccessState live, Runnable afterEachRecord) {
        Extent all = source.extents(Topic.ACCESS).get(0);
        if (all.end() < next) {
            throw new LogUnavailableException(
                    "The access topic ends at offset %d, and was read up to %d".formatted(all.end(), next));
        }
        source.scan(Topic.ACCESS, all.from(next), stored -> {
            chain.accept(stored.offset(), stored.key(), stored.value())
                    .ifPresent(record -> add(stored.offset(), record));
            next = stored.offset() + 1;
            afterEachRecord.run();
        });
        next = all.end();
        return new StoredHistory(rows, states, chain.head(), chain.skipped(), live);
    }

    private void add(long offset, AccessRecord record) {
        long revision = record.revision();
        var batch = new HashMap<Key, byte[]>();
        AccessState after = state;
        for (Change change : record.changes()) {
            AccessState before = after;
            after = StoredStates.after(before, record, change);
            var notes = new Noting(Notes.originOf(record, change), batch);
            change.events().forEach(event -> Notes.CASES.accept(notes, event));
            Optional.ofNullable(change.decision()).ifPresent(notes::decided);
            facets.apply(new Step(record, change, before, after))
                    .forEach(facet -> batch.put(Key.of(Table.FACETS).and(facet).and(revision), NOTHING));
        }
        boolean changed = states.write(state, after, batch);
        batch.put(Key.of(Table.RECORDS).and(revision), Rows.json(JSON, record));
        batch.put(Key.of(Table.TIMES).and(revision), Rows.json(JSON, record.time()));
        batch.put(
                Key.of(Table.REVISIONS_BY_TIME)
                        .and(record.time().toEpochMilli())
                        .and(revision),
                NOTHING);
        batch.put(HEAD, Rows.json(JSON, new Position(offset, chain.head(), chain.skipped(), chain.voided())));
        rows.write(batch);
        // Read back, it holds nothing in the heap.
        state = changed ? states.at(revision, record.time()) : StoredStates.moved(state, revision, record.time());
    }

    private final class Noting implements Notes {

        private final Origin origin;
        private final Map<Key, byte[]> batch;

        Noting(Origin origin, Map<Key, byte[]> batch) {
            this.origin = origin;
            this.batch = batch;
        }

        void decided(Decision decision) {
            batch.put(Key.of(Table.DECISIONS).and(decision.id()).and(origin.revision()), NOTHING);
            for (Id id : decision.usedIds()) {
                Key key = Key.of(Table.USES).and(id);
                if (read(key, StoredHistory.Use.class)
                        .filter(last -> last.at().isAfter(decision.time()))
                        .isEmpty()) {
                    put(key, new StoredHistory.Use(id, decision.time()));
                }
            }
        }

        @Override
        public void granted(Id grant) {
            put(Key.of(Table.GRANTED).and(grant), origin);
        }

        @Override
        public void revoked(Id grant) {
            put(Key.of(Table.REVOKED).and(grant), origin);
        }

        @Override
        public void assigned(AccessEvent.RoleAssigned assignment) {
            put(StoredHistory.assignmentsOf(assignment.role(), assignment.to()).and(origin.revision()), origin);
        }

        @Override
        public void named(Id object, ObjectPath name) {
            Key key = Key.of(Table.NAMES).and(object);
            List<ObjectPath> names =
                    Notes.withName(read(key, ObjectPath[].class).map(List::of).orElse(List.of()), name);
            put(key, names);
            if (names.size() > 1) {
                put(Key.of(Table.RENAMED).and(name.parts()).and("").and(object), object);
            }
        }

        @Override
        public void bound(AccessEvent.ObjectBound binding) {
            batch.putIfAbsent(
                    StoredHistory.birthsOf(binding.path(), binding.uuid()).and(origin.revision()),
                    Rows.json(JSON, binding.object()));
        }

        @Override
        public void activatedPolicy() {
            batch.put(Key.of(Table.POLICIES).and(origin.revision()), NOTHING);
        }

        @Override
        public void reset(AccessEvent.NamespaceReset namespace) {
            Key key = StoredHistory.keyOfNamespace(namespace.path());
            // The end of a dropped namespace's allows is in this very record.
            Instant time = Objects.requireNonNullElse(
                    namespace.createdAt(), origin.at().plusMillis(1));
            // A node whose clock is behind must not bring back what is over.
            put(
                    key,
                    new StoredHistory.Beginning(
                            origin.revision(),
                            read(key, StoredHistory.Beginning.class)
                                    .map(StoredHistory.Beginning::time)
                                    .filter(time::isBefore)
                                    .orElse(time),
                            namespace.createdAt() == null));
        }

        private <T> Optional<T> read(Key key, Class<T> type) {
            return Optional.ofNullable(batch.get(key))
                    .map(value -> new Rows.Row(key, value))
                    .or(() -> rows.get(key))
                    .map(row -> row.as(type));
        }

        private void put(Key key, Object value) {
            batch.put(key, Rows.json(JSON, value));
        }
    }
}
