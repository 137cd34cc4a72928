package io.floegate.loadtests.inprocess;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.floegate.eventlog.event.ActivityEvent;
import io.floegate.eventlog.event.EventJson;
import io.floegate.eventlog.journal.JournalRecord;
import io.floegate.eventlog.kafka.Clients;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.kafka.Topic;
import io.floegate.eventlog.kafka.Topics;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.seal.Digests;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.utils.Utils;

/** Writes the same sealed and chained records as a node's journal, without waiting for each before it sends the next. */
final class BulkWriter implements AutoCloseable {
    private final ObjectMapper json = EventJson.newMapper();
    private final String writer = Id.random().value();
    private final List<Future<?>> unconfirmed = new ArrayList<>();
    private final LogSettings log;
    private final Producer<byte[], byte[]> producer;
    private final long[] sequences;
    private final String[] digests;

    BulkWriter(LogSettings log) {
        this.log = log;
        this.producer = Clients.producer(log, "benchmark", false);
        int partitions = Objects.requireNonNull(Topics.ensure(log).get(Topic.ACTIVITY));
        this.sequences = new long[partitions];
        this.digests = new String[partitions];
        Arrays.fill(digests, Digests.NONE);
    }

    /** @return the bytes of the record's key and value */
    int write(ActivityEvent event) throws IOException {
        byte[] key = event.key().getBytes(UTF_8);
        int partition = Utils.toPositive(Utils.murmur2(key)) % digests.length;
        var record = new JournalRecord(
                JournalRecord.VERSION,
                JournalRecord.EVENTS,
                writer,
                partition,
                ++sequences[partition],
                digests[partition],
                event.time(),
                null,
                List.of(event));
        byte[] value = log.seal(log.key(), Topic.ACTIVITY, json.writeValueAsBytes(record));
        digests[partition] = Digests.of(value);
        unconfirmed.add(producer.send(new ProducerRecord<>(log.nameOf(Topic.ACTIVITY), partition, key, value)));
        return key.length + value.length;
    }

    void confirm() throws InterruptedException, ExecutionException {
        for (Future<?> sent : unconfirmed) {
            sent.get();
        }
        unconfirmed.clear();
    }

    @Override
    public void close() {
        producer.close();
    }
}
