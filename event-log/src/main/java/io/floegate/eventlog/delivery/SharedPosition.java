package io.floegate.eventlog.delivery;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.kafka.Clients;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.kafka.Topic;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;

/**
 * How far one reader of the log has come, and which node reads for it. Both are kept by a consumer group on the one
 * partition of the alerts topic: its owner reads, and the position is the metadata of its committed offset. So it takes no
 * further topic or ACL, and a restored log, whose topics are new, has no stale position. One thread owns it; calls block.
 */
@Internal
public final class SharedPosition implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    /** A new cluster first has to create its topic of offsets. */
    private static final Duration FIRST_PATIENCE = Duration.ofSeconds(30);

    private final Consumer<byte[], byte[]> kafka;
    private final TopicPartition partition;
    private long term;

    public SharedPosition(LogSettings settings, String reader) {
        partition = partitionOf(settings);
        kafka = consumer(settings, reader);
        kafka.subscribe(List.of(partition.topic()), new ConsumerRebalanceListener() {
            @Override
            public void onPartitionsAssigned(Collection<TopicPartition> added) {
                kafka.pause(added);
                term += added.size();
            }

            @Override
            public void onPartitionsRevoked(Collection<TopicPartition> removed) {}
        });
    }

    /**
     * Changes the position without waiting for a turn. Kafka allows that only while no node is in the group, so otherwise nothing happens.
     *
     * @param change gets an empty text if there is no position
     */
    public static void prepare(LogSettings settings, String reader, UnaryOperator<String> change) {
        TopicPartition partition = partitionOf(settings);
        try (var kafka = consumer(settings, reader)) {
            String saved = load(kafka, partition, FIRST_PATIENCE).orElse("");
            String position = change.apply(saved);
            if (!position.equals(saved)) {
                var unused = save(kafka, partition, position, FIRST_PATIENCE);
            }
        }
    }

    /**
     * Keeps this node in the group for that long. If it is the one to read, it gets a number, which changes whenever
     * another node may have read in between.
     */
    public OptionalLong awaitTerm(Duration wait) {
        kafka.poll(wait);
        return kafka.assignment().contains(partition) ? OptionalLong.of(term) : OptionalLong.empty();
    }

    public Optional<String> load() {
        return load(kafka, partition, PATIENCE);
    }

    /** False while nodes join or leave. It can then be tried again, if the term is still the same. */
    public boolean save(String position) {
        return save(kafka, partition, position, PATIENCE);
    }

    private static Optional<String> load(Consumer<?, ?> kafka, TopicPartition partition, Duration patience) {
        return Optional.ofNullable(kafka.committed(Set.of(partition), patience).get(partition))
                .map(OffsetAndMetadata::metadata)
                .filter(position -> !position.isEmpty());
    }

    private static boolean save(Consumer<?, ?> kafka, TopicPartition partition, String position, Duration patience) {
        try {
            kafka.commitSync(Map.of(partition, new OffsetAndMetadata(0, position)), patience);
            return true;
        } catch (RebalanceInProgressException | CommitFailedException e) {
            return false;
        }
    }

    private static TopicPartition partitionOf(LogSettings settings) {
        return new TopicPartition(settings.nameOf(Topic.ALERTS), 0);
    }

    private static Consumer<byte[], byte[]> consumer(LogSettings settings, String reader) {
        Map<String, Object> config = Clients.common(settings, "position");
        config.remove("group.instance.id");
        config.put("group.id", "floegate.%s.%s".formatted(settings.realm(), reader));
        config.put("group.protocol", "classic");
        config.put("partition.assignment.strategy", CooperativeStickyAssignor.class.getName());
        config.put("enable.auto.commit", false);
        config.put("allow.auto.create.topics", false);
        config.putIfAbsent("session.timeout.ms", 10_000);
        // Joining waits for the owner, who may be waiting for a slow receiver.
        config.put("request.timeout.ms", 30_000);
        return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    @Override
    public void close() {
        kafka.close(CloseOptions.timeout(Duration.ofSeconds(1)));
    }
}
