package io.floegate.eventlog.archive;

import io.floegate.eventlog.kafka.Clients;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.kafka.LogUnavailableException;
import io.floegate.eventlog.kafka.RestoreSite;
import io.floegate.eventlog.kafka.Topic;
import io.floegate.eventlog.reader.Extent;
import io.floegate.eventlog.reader.KafkaSource;
import io.floegate.eventlog.reader.LogSource;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Copies a log, byte for byte, into a realm that has no records. After an interruption it goes on where it was. */
public final class Restore {
    private Restore() {}

    /** The source should have been checked. Blocks. */
    public static void run(LogSource source, LogSettings settings) {
        try (var site = new RestoreSite(settings);
                var target = new KafkaSource(settings)) {
            if (!site.isMarked()) {
                site.prepare(source.topics().stream()
                        .collect(Collectors.toMap(
                                topic -> topic, topic -> source.extents(topic).size())));
                requireEmpty(target);
                site.mark();
            }
            Producer<byte[], byte[]> producer = producer(settings);
            try {
                for (Topic topic : source.topics()) {
                    List<Extent> there = target.extents(topic);
                    if (there.size() != source.extents(topic).size()) {
                        throw PartitionCopy.ofAnother(settings);
                    }
                    for (Extent extent : source.extents(topic)) {
                        new PartitionCopy(settings, producer, topic, there.get(extent.partition()))
                                .run(source, extent, target, site);
                    }
                }
            } catch (KafkaException e) {
                throw new LogUnavailableException("The restore broke off; run it again: " + e.getMessage(), e);
            } finally {
                producer.close(Duration.ZERO);
            }
            site.unmark();
        }
    }

    private static void requireEmpty(LogSource target) {
        for (Topic topic : Topic.values()) {
            if (target.extents(topic).stream().anyMatch(extent -> extent.end() > 0)) {
                throw new IllegalStateException(
                        "%s has records already, and nothing was restored. A restore needs an empty realm: stop its nodes and delete its topics, or use another cluster or data-dir"
                                .formatted(target.seals().nameOf(topic)));
            }
        }
    }

    /** Unlike a node's, it gathers records and is patient. */
    private static Producer<byte[], byte[]> producer(LogSettings settings) {
        Map<String, Object> config = Clients.common(settings, "restore");
        config.put("acks", "all");
        config.put("enable.idempotence", true);
        config.put("batch.size", 256 << 10);
        config.putIfAbsent("compression.type", "lz4");
        return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
    }
}
