package io.floegate.eventlog.archive;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.kafka.LogUnavailableException;
import io.floegate.eventlog.kafka.RestoreSite;
import io.floegate.eventlog.kafka.Topic;
import io.floegate.eventlog.reader.Extent;
import io.floegate.eventlog.reader.LogSource;
import io.floegate.eventlog.reader.Stored;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.jspecify.annotations.Nullable;

/** Restores one partition. Each record must get the next offset, so nothing can be missing or come between. */
final class PartitionCopy {
    private static final Pattern TIME = Pattern.compile("\"time\":\"([^\"]+)\"");
    private static final int TIME_WITHIN_BYTES = 1024;

    private final LogSettings settings;
    private final Producer<byte[], byte[]> producer;
    private final Topic topic;
    private final Extent there;
    private final AtomicReference<@Nullable String> failure = new AtomicReference<>();
    private long next;
    private long timestamp;
    private byte @Nullable [] lastThere;

    /** @param there what an earlier try has left */
    PartitionCopy(LogSettings settings, Producer<byte[], byte[]> producer, Topic topic, Extent there) {
        this.settings = settings;
        this.producer = producer;
        this.topic = topic;
        this.there = there;
    }

    static IllegalStateException ofAnother(LogSettings settings) {
        return new IllegalStateException(
                "An unfinished restore of another backup is in the way. Finish that, or delete the topics floegate.%s.*"
                        .formatted(settings.realm()));
    }

    void run(LogSource source, Extent extent, LogSource target, RestoreSite site) {
        // Readers take a start above 0 to mean that older records have expired, and so the starts of chains with them.
        boolean expired = extent.start() > 0 && topic != Topic.ACCESS;
        if (expired) {
            if (there.end() == 0) {
                send(null, new byte[0]);
                flush();
            }
            next = 1;
            site.dropFirstRecord(topic, there.partition());
        }
        if (there.end() > next) {
            target.scan(topic, there.from(there.end() - 1), stored -> lastThere = stored.value());
        }
        source.scan(topic, extent, this::copy);
        flush();
        if (next < there.end()) {
            throw ofAnother(settings);
        }
    }

    private void copy(Stored stored) {
        // Kafka's time decides when a read expires, and where a search by time begins.
        timestamp = Math.min(System.currentTimeMillis(), Math.max(timestamp, timeOf(stored.value())));
        if (next >= there.end()) {
            send(stored.key(), stored.value());
        } else if (++next == there.end() && lastThere != null && !Arrays.equals(lastThere, stored.value())) {
            throw ofAnother(settings);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback has the result.
    private void send(byte @Nullable [] key, byte @Nullable [] value) {
        requireNoFailure();
        long expected = next++;
        producer.send(
                new ProducerRecord<>(settings.nameOf(topic), there.partition(), timestamp, key, value),
                (written, error) -> {
                    if (error != null || written.offset() != expected) {
                        failure.compareAndSet(null, error != null ? error.toString() : "somebody else writes to it");
                    }
                });
    }

    private void flush() {
        producer.flush();
        requireNoFailure();
    }

    private void requireNoFailure() {
        if (failure.get() != null) {
            throw new LogUnavailableException(
                    "The restore broke off in %s: %s".formatted(settings.nameOf(topic), failure.get()));
        }
    }

    private static long timeOf(byte @Nullable [] value) {
        Matcher time = TIME.matcher(
                value == null ? "" : new String(value, 0, Math.min(value.length, TIME_WITHIN_BYTES), UTF_8));
        try {
            return time.find() ? Instant.parse(time.group(1)).toEpochMilli() : 0;
        } catch (DateTimeParseException | ArithmeticException ofAStranger) {
            return 0;
        }
    }
}
