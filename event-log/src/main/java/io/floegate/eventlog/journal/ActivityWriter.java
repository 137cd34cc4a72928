package io.floegate.eventlog.journal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.floegate.eventlog.event.ActivityEvent;
import io.floegate.eventlog.kafka.Clients;
import io.floegate.eventlog.kafka.LogUnavailableException;
import io.floegate.eventlog.kafka.Topic;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.stream.IntStream;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.utils.Utils;

/** Writes the activity topic, one event to a record. Any thread may call it; the work is done on the given one. */
final class ActivityWriter implements AutoCloseable {
    private static final Duration DURABLE_WITHIN = Duration.ofSeconds(5);
    private static final int MAX_WAITING = 10_000;
    /** Outcomes have room of their own, so that a flood of attempts cannot push them out. */
    private static final int MAX_WAITING_WITH_OUTCOMES = 50_000;

    private final WriterChain.Writer writer;
    private final ScheduledExecutorService thread;
    private final Producer<byte[], byte[]> producer;
    private final List<Lane> lanes;
    private final Set<CompletableFuture<Void>> waiting = ConcurrentHashMap.newKeySet();

    ActivityWriter(WriterChain.Writer writer, int partitions, ScheduledExecutorService thread) {
        this.writer = writer;
        this.thread = thread;
        this.producer = Clients.producer(writer.settings(), "activity", false);
        this.lanes = IntStream.range(0, partitions)
                .mapToObj(partition -> new Lane(new WriterChain(writer, Topic.ACTIVITY, partition), producer, thread))
                .toList();
    }

    CompletableFuture<Void> write(ActivityEvent event, boolean persistent) {
        if (waiting.size() >= (persistent ? MAX_WAITING_WITH_OUTCOMES : MAX_WAITING)) {
            return CompletableFuture.failedFuture(new LogUnavailableException("Too many events are waiting for Kafka"));
        }
        var durable = new CompletableFuture<Void>();
        return start(durable, persistent, () -> {
            byte[] json = serialize(event);
            laneOf(event.key()).add(new Lane.Entry(chain -> chain.events(event.key(), json), persistent, durable));
        });
    }

    CompletableFuture<Void> anchor(String type, List<JournalRecord.Head> heads) {
        var durable = new CompletableFuture<Void>();
        var entry = new Lane.Entry(chain -> chain.anchor(type, heads), false, durable);
        return start(durable, false, () -> laneOf(writer.id()).add(entry));
    }

    List<JournalRecord.Head> heads() {
        return lanes.stream().map(Lane::head).toList();
    }

    /** Completes when everything given so far has been written, or has failed. */
    CompletableFuture<Void> drained() {
        return CompletableFuture.allOf(waiting.toArray(CompletableFuture<?>[]::new));
    }

    @SuppressWarnings("CollectionUndefinedEquality") // Identity is what is meant.
    private CompletableFuture<Void> start(CompletableFuture<Void> durable, boolean persistent, Runnable enqueue) {
        waiting.add(durable);
        try {
            thread.execute(() -> {
                try {
                    enqueue.run();
                } catch (RuntimeException e) {
                    durable.completeExceptionally(e);
                }
            });
        } catch (RejectedExecutionException e) {
            durable.completeExceptionally(new LogUnavailableException("The journal is closed"));
        }
        var bounded = persistent ? durable : durable.orTimeout(DURABLE_WITHIN.toMillis(), MILLISECONDS);
        var result = new CompletableFuture<Void>();
        var unused = bounded.whenComplete((done, failure) -> {
            waiting.remove(durable);
            if (failure == null) {
                result.complete(null);
            } else {
                result.completeExceptionally(
                        failure instanceof RuntimeException
                                ? failure
                                : new LogUnavailableException("Kafka did not confirm the record in time", failure));
            }
        });
        return result;
    }

    private byte[] serialize(ActivityEvent event) {
        try {
            byte[] json = writer.json().writeValueAsBytes(event);
            if (json.length + event.key().getBytes(UTF_8).length > Topic.MAX_CONTENT_BYTES) {
                throw new EventTooLargeException(json.length);
            }
            return json;
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("An event cannot be written as JSON", e);
        }
    }

    /** The partition that Kafka's own producer would choose, so that Streams can join by key without moving records. */
    private Lane laneOf(String key) {
        return lanes.get(Utils.toPositive(Utils.murmur2(key.getBytes(UTF_8))) % lanes.size());
    }

    @Override
    public void close() {
        producer.close(Duration.ZERO);
        waiting.forEach(left -> left.completeExceptionally(new LogUnavailableException("The journal is closed")));
    }
}
