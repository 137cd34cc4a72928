package io.floegate.eventlog.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.floegate.eventlog.kafka.Topic;
import io.floegate.eventlog.reader.Extent;
import io.floegate.eventlog.reader.Flaw;
import io.floegate.eventlog.reader.LogSource;
import io.floegate.eventlog.reader.Stored;
import io.floegate.eventlog.seal.Digests;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/** Digests each partition as it is read, and holds those that are kept for ever against the checkpoint. */
final class Prefixes {
    private final LogSource source;
    private final Flaws flaws;
    private final List<Checkpoint.Prefix> earlier;
    private final Runnable afterEachRecord;
    private final List<Checkpoint.Prefix> found = new ArrayList<>();
    private final Map<String, Long> records = new LinkedHashMap<>();

    Prefixes(LogSource source, Flaws flaws, List<Checkpoint.Prefix> earlier, Runnable afterEachRecord) {
        this.source = source;
        this.flaws = flaws;
        this.earlier = earlier;
        this.afterEachRecord = afterEachRecord;
    }

    void scan(Topic topic, Extent extent, Consumer<Stored> sink) {
        Optional<Checkpoint.Prefix> old = find(earlier, topic.suffix(), extent.partition());
        // With whole chains gone, and their anchors, nothing else would show it.
        if (topic == Topic.ACTIVITY && extent.start() > 0) {
            flaws.gapAt(topic, extent, 0, "its records before offset %d were deleted".formatted(extent.start()));
        }
        var count = new AtomicLong();
        var digest = new StringBuilder(Digests.NONE);
        source.scan(topic, extent, stored -> {
            sink.accept(stored);
            String own = Digests.of(Objects.requireNonNullElse(stored.value(), new byte[0]));
            digest.replace(0, digest.length(), Digests.of((digest + own).getBytes(UTF_8)));
            count.incrementAndGet();
            if (old.filter(prefix ->
                            prefix.records() == count.get() && !prefix.digest().equals(digest.toString()))
                    .isPresent()) {
                flaws.gapAt(topic, extent, stored.offset(), "the records up to here are not those of the checkpoint");
            }
            afterEachRecord.run();
        });
        old.filter(prefix -> prefix.records() > count.get())
                .ifPresent(prefix -> flaws.gapAtEnd(
                        topic,
                        extent,
                        "it has %d records, and had %d at the checkpoint".formatted(count.get(), prefix.records())));
        records.merge(topic.suffix(), count.get(), Long::sum);
        if (topic != Topic.READS) {
            found.add(new Checkpoint.Prefix(topic.suffix(), extent.partition(), count.get(), digest.toString()));
        }
    }

    /** Once every partition has been read. */
    void finish() {
        earlier.stream()
                .filter(old -> find(found, old.topic(), old.partition()).isEmpty())
                .forEach(old -> flaws.add(new Flaw(
                        old.topic(),
                        old.partition(),
                        0,
                        true,
                        "the checkpoint has this partition, and the log does not")));
    }

    List<Checkpoint.Prefix> found() {
        return found;
    }

    /** How many each topic has. */
    Map<String, Long> records() {
        return records;
    }

    private static Optional<Checkpoint.Prefix> find(List<Checkpoint.Prefix> prefixes, String topic, int partition) {
        return prefixes.stream()
                .filter(prefix -> prefix.topic().equals(topic) && prefix.partition() == partition)
                .findFirst();
    }
}
