package io.floegate.eventlog.reader;

import com.fasterxml.jackson.databind.ObjectReader;
import io.floegate.eventlog.chain.AccessChain;
import io.floegate.eventlog.chain.AccessRecord;
import io.floegate.eventlog.chain.BrokenLogException;
import io.floegate.eventlog.chain.Keyring;
import io.floegate.eventlog.event.ActivityEvent;
import io.floegate.eventlog.event.EventJson;
import io.floegate.eventlog.journal.JournalRecord;
import io.floegate.eventlog.kafka.Clients;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.kafka.LogUnavailableException;
import io.floegate.eventlog.kafka.Topic;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Streams a realm's history, up to where it ends at the time of the call. Every call blocks, and throws {@link
 * LogUnavailableException} if Kafka stays silent for 5 seconds. One thread owns a reader.
 */
public final class LogReader implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    private final ObjectReader json = EventJson.newMapper().readerFor(JournalRecord.class);
    private final LogSettings settings;
    private final org.apache.kafka.clients.consumer.Consumer<byte[], byte[]> kafka;
    private @Nullable Keyring keys;

    public LogReader(LogSettings settings) {
        this.settings = settings;
        this.kafka = Clients.consumer(settings, "reader");
    }

    /**
     * Every applied revision, in order.
     *
     * @throws BrokenLogException where a node would stop
     */
    public ReadReport readAccess(Consumer<AccessRecord> sink) {
        var chain = new AccessChain(settings);
        var partition = new TopicPartition(settings.nameOf(Topic.ACCESS), 0);
        scan(
                partition,
                null,
                endOf(partition),
                stored -> chain.accept(stored.offset(), stored.key(), stored.value())
                        .ifPresent(sink));
        keys = chain.head().keys();
        return new ReadReport(chain.skipped(), 0);
    }

    /** The activity topic, one partition after another: events are in order only among those with the same key. */
    public ReadReport readActivity(Consumer<ActivityEvent> sink) {
        return readJournal(Topic.ACTIVITY, null, sink);
    }

    /** As {@link #readActivity}, but each partition from its first record written at or after that time. Some older events may follow it. */
    public ReadReport readActivitySince(Instant since, Consumer<ActivityEvent> sink) {
        return readJournal(Topic.ACTIVITY, since, sink);
    }

    /** The reads topic, in no particular order. */
    public ReadReport readReads(Consumer<ActivityEvent> sink) {
        return readJournal(Topic.READS, null, sink);
    }

    private ReadReport readJournal(Topic topic, @Nullable Instant since, Consumer<ActivityEvent> sink) {
        if (keys == null) {
            readAccess(onlyForItsKeys -> {});
        }
        List<TopicPartition> partitions = ask(() -> kafka.partitionsFor(settings.nameOf(topic), PATIENCE)).stream()
                .map(info -> new TopicPartition(info.topic(), info.partition()))
                .sorted(Comparator.comparingInt(TopicPartition::partition))
                .toList();
        var starts = ask(() -> kafka.beginningOffsets(partitions, PATIENCE));
        var ends = ask(() -> kafka.endOffsets(partitions, PATIENCE));
        var report = new ReadReport(0, 0);
        for (TopicPartition partition : partitions) {
            long end = Objects.requireNonNull(ends.get(partition));
            Long from = since == null ? null : firstSince(partition, since).orElse(end);
            boolean midway = from != null ? from > 0 : topic == Topic.READS && starts.getOrDefault(partition, 0L) > 0;
            var check = new PartitionCheck(settings, topic, Objects.requireNonNull(keys), json, midway);
            scan(partition, from, end, stored -> check.accept(stored).forEach(sink));
            report = report.plus(check.report());
        }
        return report;
    }

    private Optional<Long> firstSince(TopicPartition partition, Instant since) {
        var found = ask(() -> kafka.offsetsForTimes(Map.of(partition, since.toEpochMilli()), PATIENCE));
        return Optional.ofNullable(found.get(partition)).map(OffsetAndTimestamp::offset);
    }

    private long endOf(TopicPartition partition) {
        return Objects.requireNonNull(
                ask(() -> kafka.endOffsets(List.of(partition), PATIENCE)).get(partition));
    }

    private void scan(
            TopicPartition partition, @Nullable Long from, long end, Consumer<ConsumerRecord<byte[], byte[]>> sink) {
        if (end <= Objects.requireNonNullElse(from, 0L)) {
            return;
        }
        kafka.assign(List.of(partition));
        if (from == null) {
            kafka.seekToBeginning(List.of(partition));
        } else {
            kafka.seek(partition, from);
        }
        long position = ask(() -> kafka.position(partition, PATIENCE));
        while (position < end) {
            for (ConsumerRecord<byte[], byte[]> stored : ask(() -> kafka.poll(PATIENCE))) {
                if (stored.offset() < end) {
                    sink.accept(stored);
                }
            }
            long reached = ask(() -> kafka.position(partition, PATIENCE));
            if (reached == position) {
                throw new LogUnavailableException("Kafka stopped sending " + partition + " at offset " + position);
            }
            position = reached;
        }
    }

    private static <T> T ask(Supplier<T> question) {
        try {
            return question.get();
        } catch (KafkaException e) {
            throw new LogUnavailableException("The log cannot be read: " + e.getMessage(), e);
        }
    }

    @Override
    public void close() {
        kafka.close(CloseOptions.timeout(Duration.ZERO));
    }
}
