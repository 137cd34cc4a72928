package io.floegate.projections.stream;

import io.floegate.eventlog.kafka.Clients;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.kafka.Topic;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.errors.StreamsUncaughtExceptionHandler.StreamThreadExceptionResponse;
import org.apache.kafka.streams.processor.api.ContextualProcessor;
import org.apache.kafka.streams.processor.api.Record;

/** The Kafka Streams application that feeds a projection from the access topic. */
public final class AccessStreams implements AutoCloseable {
    private static final Duration CLOSE_WITHIN = Duration.ofSeconds(5);

    private final KafkaStreams streams;

    private AccessStreams(KafkaStreams streams) {
        this.streams = streams;
    }

    /** Blocks until the projection has been restored from the topic. */
    public static AccessStreams start(LogSettings settings, Path stateDir, AccessProjection projection) {
        var streams = new KafkaStreams(
                topology(settings, projection), config(settings, stateDir), new ProgressClients(projection));
        streams.setUncaughtExceptionHandler(failure -> {
            projection.fail("Kafka Streams stopped reading " + settings.nameOf(Topic.ACCESS) + ": " + failure);
            return StreamThreadExceptionResponse.SHUTDOWN_CLIENT;
        });
        try {
            streams.start();
        } catch (RuntimeException e) {
            streams.close(CLOSE_WITHIN);
            throw e;
        }
        return new AccessStreams(streams);
    }

    private static Topology topology(LogSettings settings, AccessProjection projection) {
        return new Topology()
                .addGlobalStore(
                        new AccessStore.Builder(projection),
                        "access-topic",
                        // The default extractor fails on a record without a timestamp, which anyone could send.
                        (record, partitionTime) -> 0,
                        new ByteArrayDeserializer(),
                        new ByteArrayDeserializer(),
                        settings.nameOf(Topic.ACCESS),
                        "access-fold",
                        Fold::new);
    }

    private static StreamsConfig config(LogSettings settings, Path stateDir) {
        Map<String, Object> config = Clients.common(settings, "streams");
        Clients.consumerRules().forEach((name, value) -> config.put(StreamsConfig.globalConsumerPrefix(name), value));
        config.put(StreamsConfig.APPLICATION_ID_CONFIG, "floegate." + settings.realm() + ".access-state");
        config.put(StreamsConfig.STATE_DIR_CONFIG, stateDir.resolve("streams").toString());
        return new StreamsConfig(config);
    }

    @Override
    public void close() {
        streams.close(CLOSE_WITHIN);
    }

    /** Holds nothing itself: Streams makes one instance for the restore, and another for what follows. */
    private static final class Fold extends ContextualProcessor<byte[], byte[], Void, Void> {
        @Override
        public void process(Record<byte[], byte[]> record) {
            AccessStore store = Objects.requireNonNull(context().getStateStore(AccessStore.NAME));
            store.projection().accept(context().recordMetadata().orElseThrow().offset(), record.key(), record.value());
        }
    }
}
