package io.floegate.eventlog.journal;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import io.floegate.eventlog.event.ActivityEvent;
import io.floegate.eventlog.event.EventJson;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.kafka.LogUnavailableException;
import io.floegate.eventlog.kafka.Topic;
import io.floegate.eventlog.kafka.Topics;
import io.floegate.eventlog.model.Id;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Records what callers do. Any thread may call it, and only opening, closing and {@link #awaitWritten} block. Futures complete on the
 * journal's own threads, which a caller must leave before doing any work.
 */
public final class Journal implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Journal.class);
    private static final Duration ANCHOR_EVERY = Duration.ofMinutes(1);
    private static final Duration FLUSH_WITHIN = Duration.ofSeconds(5);
    private static final int READS_CAPACITY = 65_536;

    private final ScheduledExecutorService thread = Executors.newSingleThreadScheduledExecutor(task -> {
        var created = new Thread(task, "floegate-activity");
        created.setDaemon(true);
        return created;
    });
    private final AtomicLong lost = new AtomicLong();
    private final ActivityWriter activity;
    private final ReadsWriter reads;
    /** How many records the chains held after the last anchor, that anchor included. */
    private volatile long anchored;

    private volatile boolean anchoring = true;

    Journal(LogSettings settings, Clock clock, Duration anchorEvery, int readsCapacity) {
        Map<Topic, Integer> partitions = Topics.ensure(settings);
        var writer = new WriterChain.Writer(Id.random().value(), settings, EventJson.newMapper(), clock);
        activity = new ActivityWriter(writer, Objects.requireNonNull(partitions.get(Topic.ACTIVITY)), thread);
        reads = new ReadsWriter(writer, Objects.requireNonNull(partitions.get(Topic.READS)), readsCapacity, lost);
        var unused = thread.scheduleWithFixedDelay(
                this::anchorIfWritten, anchorEvery.toMillis(), anchorEvery.toMillis(), MILLISECONDS);
    }

    public static Journal open(LogSettings settings, Clock clock) {
        return new Journal(settings, clock, ANCHOR_EVERY, READS_CAPACITY);
    }

    /**
     * Completes when the event is durable in the activity topic. Otherwise fails within 5 seconds: with {@link
     * LogUnavailableException}, though the event may still arrive, or with {@link EventTooLargeException} if it is
     * too large for a record.
     */
    public CompletableFuture<Void> record(ActivityEvent event) {
        return activity.write(event, false);
    }

    /** For what has happened already: keeps the event until the activity topic takes it. */
    public void recordEventually(ActivityEvent event) {
        activity.write(event, true).exceptionally(failure -> {
            lost.incrementAndGet();
            LOG.error("An event about {} could not be recorded: {}", event.key(), failure.getMessage());
            return null;
        });
    }

    /** Queues an event for the reads topic. False if the queue is full, and then the read must not be served. */
    public boolean offerRead(ActivityEvent event) {
        return reads.offer(event);
    }

    /** Blocks until what was given so far is durable, or the time is up, so that a reader sees this node's latest events. */
    public void awaitWritten(Duration patience) {
        CompletableFuture.allOf(activity.drained(), reads.drained())
                .exceptionally(reportedToItsCaller -> null)
                .completeOnTimeout(null, patience.toMillis(), MILLISECONDS)
                .join();
    }

    /** Reads that were accepted and are not durable yet. */
    public int unwrittenReads() {
        return reads.unwritten();
    }

    /** Outcomes and reads that were accepted and will never be written. Anything but 0 is a hole in the audit trail. */
    public long lostEvents() {
        return lost.get();
    }

    /** For a node whose key is retired: an anchor from it would stay in the log as a flaw. */
    public void stopAnchoring() {
        anchoring = false;
    }

    private void anchorIfWritten() {
        List<JournalRecord.Head> heads = heads();
        long written = heads.stream().mapToLong(JournalRecord.Head::sequence).sum();
        if (written > anchored) {
            // A failed anchor leaves the count behind, so the next turn tries again.
            var unused = activity.anchor(JournalRecord.ANCHOR, heads).thenRun(() -> anchored = written + 1);
        }
    }

    private List<JournalRecord.Head> heads() {
        return Stream.concat(activity.heads().stream(), reads.heads().stream())
                .filter(head -> anchoring && head.sequence() > 0)
                .toList();
    }

    /** Writes what is waiting and a final anchor. With Kafka away it gives up after about 10 seconds. */
    @Override
    public void close() {
        if (thread.isShutdown()) {
            return;
        }
        try (activity) {
            reads.close(FLUSH_WITHIN);
            activity.drained()
                    .exceptionally(reportedToItsCaller -> null)
                    .thenCompose(drained -> heads().isEmpty()
                            ? CompletableFuture.<Void>completedFuture(null)
                            : activity.anchor(JournalRecord.FINAL_ANCHOR, heads()))
                    .get(FLUSH_WITHIN.toMillis(), MILLISECONDS);
        } catch (ExecutionException | TimeoutException e) {
            LOG.warn("The journal closed without a final anchor, since Kafka did not answer");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            thread.shutdownNow();
        }
    }
}
