package io.floegate.loadtests.faults;

import io.floegate.loadtests.harness.Api;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** Reads topics straight from the brokers, so that no gateway stands between the log and the checker. */
final class LogDump {
    private static final Duration PATIENCE = Duration.ofMinutes(10);

    private LogDump() {}

    static Ledger read(String servers, List<String> topics) throws IOException {
        var ledger = new Ledger();
        Map<String, Object> config = Map.of("bootstrap.servers", servers, "auto.offset.reset", "earliest");
        try (var consumer = new KafkaConsumer<>(config, new StringDeserializer(), new StringDeserializer())) {
            consumer.assign(topics.stream()
                    .flatMap(topic -> consumer.partitionsFor(topic).stream())
                    .map(info -> new TopicPartition(info.topic(), info.partition()))
                    .toList());
            Map<TopicPartition, Long> ends = consumer.endOffsets(consumer.assignment());
            long deadline = System.nanoTime() + PATIENCE.toNanos();
            while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
                if (System.nanoTime() - deadline > 0) {
                    throw new IOException("The log could not be read to its end");
                }
                consumer.poll(Duration.ofMillis(200))
                        .forEach(record ->
                                ledger.accept(Api.parse(record.value()).required("record")));
            }
        }
        return ledger;
    }
}
