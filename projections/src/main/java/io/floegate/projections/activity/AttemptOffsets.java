package io.floegate.projections.activity;

import io.floegate.eventlog.event.ActivityEvent;
import io.floegate.eventlog.event.Idempotency;
import io.floegate.eventlog.event.Outcome;
import io.floegate.eventlog.model.Id;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where the keyed attempts and their outcomes are in the activity topic. When it is full, the principal with the most loses its oldest. Used by one thread. */
final class AttemptOffsets {
    private static final int BYTES_OF_AN_ENTRY = 512;

    static final class Entry {
        final Idempotency idempotency;
        final Id decision;
        final int partition;
        final long attempt;
        final long seenAt = System.nanoTime();
        long outcome = -1;
        boolean known;

        Entry(Idempotency idempotency, Id decision, int partition, long attempt) {
            this.idempotency = idempotency;
            this.decision = decision;
            this.partition = partition;
            this.attempt = attempt;
        }
    }

    private final Map<String, Set<Entry>> byKey = new HashMap<>();
    private final Map<Id, Entry> byDecision = new HashMap<>();
    private final Map<Id, Deque<Entry>> byPrincipal = new HashMap<>();
    private final Duration kept;
    private final long capacity;
    private long sweptAt = System.nanoTime();

    AttemptOffsets(Duration kept, long bytes) {
        this.kept = kept;
        this.capacity = bytes / BYTES_OF_AN_ENTRY;
    }

    void add(ActivityEvent event, int partition, long offset) {
        if (event instanceof ActivityEvent.Attempted attempt && attempt.idempotency() != null) {
            var entry = new Entry(attempt.idempotency(), attempt.decision().id(), partition, offset);
            if (byDecision.putIfAbsent(entry.decision, entry) == null) {
                byKey.computeIfAbsent(entry.idempotency.key(), key -> new LinkedHashSet<>(2))
                        .add(entry);
                byPrincipal
                        .computeIfAbsent(attempt.decision().subject().principal(), id -> new ArrayDeque<>())
                        .add(entry);
                makeRoom();
            }
        } else if (event instanceof ActivityEvent.Concluded end) {
            Entry entry = byDecision.get(end.decision());
            if (entry != null
                    && (end.outcome() == Outcome.NOT_FORWARDED
                            || Integer.valueOf(429).equals(end.status()))) {
                // It had no effect, and its client was told to try again.
                remove(entry);
            } else if (entry != null && !entry.known) {
                entry.outcome = entry.outcome < 0 || end.outcome() != Outcome.UNKNOWN ? offset : entry.outcome;
                entry.known = end.outcome() != Outcome.UNKNOWN;
            }
        }
    }

    /** At most a few: there is more than one only while duplicates race, or if a client uses a key again. */
    Stream<Entry> find(String key, @Nullable String request, @Nullable Id except) {
        return byKey.getOrDefault(key, Set.of()).stream()
                .filter(entry -> !entry.decision.equals(except)
                        && (request == null || request.equals(entry.idempotency.request())))
                .limit(16);
    }

    private void makeRoom() {
        long now = System.nanoTime();
        if (now - sweptAt > kept.toNanos() / 10) {
            sweptAt = now;
            for (Deque<Entry> entries : byPrincipal.values()) {
                while (!entries.isEmpty() && now - entries.element().seenAt > kept.toNanos()) {
                    remove(entries.remove());
                }
            }
            byPrincipal.values().removeIf(Deque::isEmpty);
        }
        if (byDecision.size() > capacity) {
            Deque<Entry> most = Collections.max(byPrincipal.values(), Comparator.comparingInt(Deque::size));
            for (int left = 1 + most.size() / 10; left > 0; left--) {
                remove(most.remove());
            }
        }
    }

    private void remove(Entry entry) {
        byDecision.remove(entry.decision);
        byKey.computeIfPresent(
                entry.idempotency.key(), (key, entries) -> entries.remove(entry) && entries.isEmpty() ? null : entries);
    }
}
