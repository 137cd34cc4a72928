package io.floegate.projections.activity;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.ActivityEvent;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.kafka.LogUnavailableException;
import io.floegate.eventlog.kafka.Topic;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.reader.Extent;
import io.floegate.eventlog.reader.KafkaSource;
import io.floegate.eventlog.reader.PartitionCheck;
import io.floegate.eventlog.reader.Stored;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.BiConsumer;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The recent attempts that came with an {@code Idempotency-Key}, from every node. It reads on in the activity topic only
 * when it is asked, and holds just where the records are. Thread-safe; futures complete on its own thread.
 */
@Internal
public final class KeyedAttempts implements AutoCloseable {
    /** How long a client may repeat a request. */
    public static final Duration LIFETIME = Duration.ofMinutes(30);

    /** With time for a slow first attempt, and for clocks that differ. */
    private static final Duration KEPT = LIFETIME.plusMinutes(10);

    private static final int MAX_WAITING = 4096;

    /** @param outcome absent while it is under way, and if it was refused */
    public record Attempt(ActivityEvent.Attempted event, ActivityEvent.@Nullable Concluded outcome) {}

    private final LogSettings settings;
    private final BiPredicate<String, Instant> vouches;
    private final AttemptOffsets offsets =
            new AttemptOffsets(KEPT, Runtime.getRuntime().maxMemory() / 32);
    private final Map<Integer, Long> nextOffsets = new HashMap<>();
    private final ExecutorService thread =
            new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new ArrayBlockingQueue<>(MAX_WAITING), task -> {
                var created = new Thread(task, "floegate-keyed-attempts");
                created.setDaemon(true);
                return created;
            });
    private @Nullable KafkaSource source;
    private long caughtUpAt = System.nanoTime() - KEPT.toNanos();
    private long failedAt = caughtUpAt;

    /** @param vouches whether the key of that id may have sealed a record of that time */
    public KeyedAttempts(LogSettings settings, BiPredicate<String, Instant> vouches) {
        this.settings = settings;
        this.vouches = vouches;
    }

    /**
     * Those that were durable when this was called, in no order. Fails with {@link LogUnavailableException}.
     *
     * @param request absent for any request with that key
     * @param except a decision that the caller knows of
     */
    public CompletableFuture<List<Attempt>> find(String key, @Nullable String request, @Nullable Id except) {
        long asked = System.nanoTime();
        try {
            return CompletableFuture.supplyAsync(
                    () -> {
                        catchUp(asked);
                        return offsets.find(key, request, except)
                                .map(this::read)
                                .toList();
                    },
                    thread);
        } catch (RejectedExecutionException e) {
            return CompletableFuture.failedFuture(new LogUnavailableException("Too many requests are waiting for it"));
        }
    }

    /** Those who wait share a reading, but only one that began after they came. */
    private void catchUp(long asked) {
        if (caughtUpAt - asked > 0) {
            return;
        }
        if (failedAt - asked > 0) {
            throw new LogUnavailableException("The activity topic cannot be read");
        }
        long began = System.nanoTime();
        boolean skips = began - caughtUpAt >= KEPT.toNanos();
        try {
            for (Extent whole : source().extents(Topic.ACTIVITY)) {
                Extent rest = whole.from(nextOffsets.getOrDefault(whole.partition(), 0L));
                scan(
                        skips
                                ? source().since(
                                                Topic.ACTIVITY,
                                                rest,
                                                Instant.now().minus(KEPT))
                                : rest,
                        (stored, event) -> {
                            offsets.add(event, stored.partition(), stored.offset());
                            nextOffsets.put(stored.partition(), stored.offset() + 1);
                        });
                nextOffsets.put(whole.partition(), whole.end());
            }
        } catch (LogUnavailableException e) {
            failedAt = System.nanoTime();
            throw e;
        }
        caughtUpAt = began;
    }

    private Attempt read(AttemptOffsets.Entry entry) {
        return new Attempt(
                (ActivityEvent.Attempted) eventAt(entry.partition, entry.attempt),
                entry.outcome < 0 ? null : (ActivityEvent.Concluded) eventAt(entry.partition, entry.outcome));
    }

    private ActivityEvent eventAt(int partition, long offset) {
        var found = new ArrayList<ActivityEvent>();
        scan(new Extent(partition, offset, offset + 1, offset + 1), (stored, event) -> found.add(event));
        return found.stream()
                .findFirst()
                .orElseThrow(() -> new LogUnavailableException("A record of the activity topic is gone"));
    }

    private void scan(Extent extent, BiConsumer<Stored, ActivityEvent> sink) {
        // Flaws are the audit index's to report.
        var check =
                new PartitionCheck(settings, Topic.ACTIVITY, vouches, true, new PartitionCheck.InMemory(), flaw -> {});
        source().scan(
                        Topic.ACTIVITY,
                        extent,
                        stored -> check.accept(stored)
                                .ifPresent(record -> record.allEvents().forEach(event -> sink.accept(stored, event))));
    }

    private KafkaSource source() {
        if (source == null) {
            source = new KafkaSource(settings);
        }
        return source;
    }

    @Override
    public void close() {
        thread.shutdownNow();
        try {
            if (thread.awaitTermination(10, TimeUnit.SECONDS) && source != null) {
                source.close();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
