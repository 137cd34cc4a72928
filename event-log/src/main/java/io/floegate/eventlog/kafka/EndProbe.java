package io.floegate.eventlog.kafka;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/**
 * Asks Kafka where the access topic ends. It has a connection of its own, on which no idle fetch can be ahead of the
 * question. One thread owns it.
 */
public final class EndProbe implements AutoCloseable {
    private final Consumer<byte[], byte[]> consumer;
    private final TopicPartition partition;

    public EndProbe(LogSettings settings) {
        consumer = Clients.consumer(settings, "end");
        partition = new TopicPartition(settings.nameOf(Topic.ACCESS), 0);
        // Keeps the topic's metadata cached between questions. Nothing is ever fetched.
        consumer.assign(List.of(partition));
    }

    /** The offset after the last durable record. */
    public long end(Duration timeout) {
        try {
            return Objects.requireNonNull(
                    consumer.endOffsets(List.of(partition), timeout).get(partition));
        } catch (KafkaException e) {
            throw new LogUnavailableException(
                    "Kafka does not say where " + partition.topic() + " ends: " + e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        consumer.close(CloseOptions.timeout(Duration.ZERO));
    }
}
