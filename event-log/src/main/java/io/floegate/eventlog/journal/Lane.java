package io.floegate.eventlog.journal;

import io.floegate.eventlog.kafka.LogUnavailableException;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/**
 * Sends to one partition, one record at a time: a record links to its predecessor, so that one's fate must be known
 * first. The journal's activity thread owns it.
 */
final class Lane {
    private static final long RETRY_MILLIS = 100;

    /**
     * @param persistent whether a failed send is repeated, with the same bytes so that readers see it once
     * @param durable completed from outside when the caller gives up, after which the entry is not sent
     */
    record Entry(
            Function<WriterChain, ProducerRecord<byte[], byte[]>> sealer,
            boolean persistent,
            CompletableFuture<Void> durable) {}

    private final WriterChain chain;
    private final Producer<byte[], byte[]> producer;
    private final ScheduledExecutorService thread;
    private final Queue<Entry> waiting = new ArrayDeque<>();
    private boolean busy;

    Lane(WriterChain chain, Producer<byte[], byte[]> producer, ScheduledExecutorService thread) {
        this.chain = chain;
        this.producer = producer;
        this.thread = thread;
    }

    JournalRecord.Head head() {
        return chain.head();
    }

    void add(Entry entry) {
        waiting.add(entry);
        // While Kafka is away, entries that have timed out must not pile up behind the one that is being retried.
        entry.durable().exceptionally(failure -> {
            later(() -> waiting.remove(entry), 0);
            return null;
        });
        sendNext();
    }

    private void sendNext() {
        while (!busy && !waiting.isEmpty()) {
            Entry entry = waiting.remove();
            if (!entry.durable().isDone()) {
                send(entry, entry.sealer().apply(chain));
            }
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback has the result.
    private void send(Entry entry, ProducerRecord<byte[], byte[]> record) {
        busy = true;
        try {
            producer.send(record, (metadata, failure) -> later(() -> settle(entry, record, failure), 0));
        } catch (RuntimeException e) {
            later(() -> settle(entry, record, e), 0);
        }
    }

    private void settle(Entry entry, ProducerRecord<byte[], byte[]> record, @Nullable Exception failure) {
        if (failure == null) {
            chain.acknowledged(record);
            entry.durable().complete(null);
        } else if (entry.persistent()) {
            later(() -> send(entry, record), RETRY_MILLIS);
            return;
        } else {
            entry.durable()
                    .completeExceptionally(new LogUnavailableException("Kafka did not confirm the record", failure));
        }
        busy = false;
        sendNext();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The tasks report through their entries.
    private void later(Runnable task, long millis) {
        try {
            thread.schedule(task, millis, TimeUnit.MILLISECONDS);
        } catch (RejectedExecutionException closed) {
            // The journal has given up on what was left, and has said so.
        }
    }
}
