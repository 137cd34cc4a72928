package io.floegate.projections.stream;

import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.streams.KafkaClientSupplier;

/**
 * Gives Streams a global consumer that reports its progress. The processor cannot: it never sees transaction markers
 * nor, in a restore, records without a key, so one of those at the end would keep the node from ever catching up.
 */
final class ProgressClients implements KafkaClientSupplier {
    private final AccessProjection projection;

    ProgressClients(AccessProjection projection) {
        this.projection = projection;
    }

    @Override
    public Consumer<byte[], byte[]> getGlobalConsumer(Map<String, Object> config) {
        return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer()) {
            @Override
            public ConsumerRecords<byte[], byte[]> poll(Duration timeout) {
                // Streams polls again only when it has processed everything from the last poll.
                assignment().forEach(partition -> report(this, partition));
                return countingKeyless(super.poll(timeout));
            }

            @Override
            public void seekToBeginning(Collection<TopicPartition> partitions) {
                if (projection.resumesAt() == 0) {
                    super.seekToBeginning(partitions);
                } else {
                    partitions.forEach(partition -> seek(partition, projection.resumesAt()));
                }
            }

            /** It has no group to leave, and would only wait out its idle fetch to end the broker's fetch session. */
            @Override
            public void close() {
                close(CloseOptions.timeout(Duration.ZERO));
            }
        };
    }

    private void report(Consumer<byte[], byte[]> consumer, TopicPartition partition) {
        try {
            projection.reached(consumer.position(partition, Duration.ZERO));
            if (consumer.currentLag(partition).orElse(1) == 0) {
                projection.idle();
            }
        } catch (TimeoutException leaderChanged) {
            // The position is being checked with the new leader, and the next poll will report it.
        }
    }

    /** Counted here rather than in the processor, so that a restore counts them too. */
    private ConsumerRecords<byte[], byte[]> countingKeyless(ConsumerRecords<byte[], byte[]> polled) {
        for (ConsumerRecord<byte[], byte[]> record : polled) {
            if (record.key() == null) {
                projection.acceptKeyless(record.offset());
            }
        }
        return polled;
    }

    @Override
    public Admin getAdmin(Map<String, Object> config) {
        return Admin.create(config);
    }

    @Override
    public Producer<byte[], byte[]> getProducer(Map<String, Object> config) {
        throw onlyGlobal();
    }

    @Override
    public Consumer<byte[], byte[]> getConsumer(Map<String, Object> config) {
        throw onlyGlobal();
    }

    @Override
    public Consumer<byte[], byte[]> getRestoreConsumer(Map<String, Object> config) {
        throw onlyGlobal();
    }

    private static UnsupportedOperationException onlyGlobal() {
        return new UnsupportedOperationException("A topology with only a global store has no stream threads");
    }
}
