package io.floegate.eventlog.kafka;

import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Makes Kafka clients that answer at once or fail within seconds. Kafka's defaults wait for minutes. */
public final class Clients {
    private Clients() {}

    /** What every client gets: our defaults, then the operator's properties. */
    public static Map<String, Object> common(LogSettings settings, String purpose) {
        Map<String, Object> config = new HashMap<>();
        config.put("reconnect.backoff.max.ms", 250);
        config.put("retry.backoff.ms", 20);
        config.put("retry.backoff.max.ms", 250);
        config.put("enable.metrics.push", false);
        // A broker that has gone silent must not hold a client for long after its partitions have moved.
        config.put("request.timeout.ms", 3000);
        config.put("socket.connection.setup.timeout.ms", 3000);
        config.put("socket.connection.setup.timeout.max.ms", 6000);
        config.putAll(settings.properties());
        config.put("bootstrap.servers", settings.bootstrapServers());
        // Client ids name JMX beans, which must differ within a process.
        config.put(
                "client.id",
                "floegate-" + purpose + "-" + UUID.randomUUID().toString().substring(0, 8));
        return config;
    }

    /** What every consumer must have. A stranger's open transaction must not hold back the end of a topic. */
    public static Map<String, Object> consumerRules() {
        return Map.of("isolation.level", "read_uncommitted", "fetch.min.bytes", 1);
    }

    /** A producer whose {@code send} blocks for a second at most, and is settled within four more. */
    public static Producer<byte[], byte[]> producer(LogSettings settings, String purpose, boolean compressed) {
        Map<String, Object> config = common(settings, purpose);
        config.put("acks", "all");
        config.put("enable.idempotence", true);
        config.put("linger.ms", 0);
        config.put("max.block.ms", 1000);
        config.put("request.timeout.ms", 3000);
        config.put("delivery.timeout.ms", 4000);
        config.putIfAbsent("compression.type", compressed ? "lz4" : "none");
        return new KafkaProducer<>(config, new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** A consumer in no group. */
    public static Consumer<byte[], byte[]> consumer(LogSettings settings, String purpose) {
        Map<String, Object> config = common(settings, purpose);
        config.putAll(consumerRules());
        config.remove("group.id");
        config.put("allow.auto.create.topics", false);
        config.put("enable.auto.commit", false);
        config.put("auto.offset.reset", "earliest");
        // A reader that has reached one end should not sit behind an idle fetch when it turns to the next topic.
        config.put("fetch.max.wait.ms", 10);
        return new KafkaConsumer<>(config, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    static Admin admin(LogSettings settings) {
        Map<String, Object> config = common(settings, "admin");
        config.put("request.timeout.ms", settings.properties().getOrDefault("request.timeout.ms", "10000"));
        config.putIfAbsent("default.api.timeout.ms", 20_000);
        try {
            return Admin.create(config);
        } catch (KafkaException e) {
            throw Permissions.unusable(e);
        }
    }
}
