package io.floegate.eventlog.archive;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.chain.AccessChain;
import io.floegate.eventlog.chain.BrokenLogException;
import io.floegate.eventlog.chain.ChainHead;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.kafka.Seals;
import io.floegate.eventlog.kafka.Topic;
import io.floegate.eventlog.reader.Extent;
import io.floegate.eventlog.reader.Flaw;
import io.floegate.eventlog.reader.LogSource;
import io.floegate.eventlog.reader.PartitionCheck;
import io.floegate.eventlog.reader.Stored;
import io.floegate.eventlog.seal.Envelope;
import io.floegate.eventlog.verify.Verification;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** An archive, seen as the log that restoring it would give. One thread owns it. */
public final class Backup implements LogSource {
    /** @param flaws the first ones */
    public record Report(
            String realm,
            long revision,
            Instant lastChange,
            Map<String, Long> records,
            long flawCount,
            List<Flaw> flaws) {}

    private final Archive archive;
    private final Map<Topic, List<Extent>> extents = new EnumMap<>(Topic.class);

    private Backup(Archive archive) {
        this.archive = archive;
        archive.topics()
                .forEach(topic -> extents.put(
                        topic,
                        archive.extents(topic).stream()
                                .map(extent -> settle(topic, extent))
                                .toList()));
    }

    public static Backup open(Path file, LogSettings settings) {
        Archive archive = Archive.open(file, settings.key(), settings.previousKeys());
        try {
            if (!archive.seals().realm().equals(settings.realm())) {
                throw new IllegalArgumentException(
                        "The backup is of the realm '%s', not '%s'. A realm cannot be renamed"
                                .formatted(archive.seals().realm(), settings.realm()));
            }
            return new Backup(archive);
        } catch (RuntimeException e) {
            archive.close();
            throw e;
        }
    }

    /**
     * Reads all of it.
     *
     * @throws IllegalArgumentException if a node with these keys would not get the whole access state from it
     */
    public Report check() {
        ChainHead head = readAccess();
        Verification.Result result = Verification.run(this, null, Instant.now(), () -> {});
        var records = new LinkedHashMap<String, Long>();
        var flaws = new ArrayList<>(result.flaws());
        long flawCount = result.flawCount();
        for (Topic topic : topics()) {
            for (Extent extent : extents(topic)) {
                var sound = new AtomicLong();
                scan(
                        topic,
                        extent,
                        stored -> sound.addAndGet(
                                topic != Topic.ALERTS
                                                || Envelope.parse(stored.value())
                                                        .flatMap(envelope -> seals().open(topic, envelope))
                                                        .isPresent()
                                        ? 1
                                        : 0));
                records.merge(topic.suffix(), sound.get(), Long::sum);
                if (sound.get() != extent.size()) {
                    flawCount++;
                    flaws.add(new Flaw(
                            seals().nameOf(topic),
                            extent.partition(),
                            extent.end(),
                            true,
                            "it should have %d records, and has %d".formatted(extent.size(), sound.get())));
                }
            }
        }
        return new Report(seals().realm(), head.revision(), head.time(), records, flawCount, flaws);
    }

    private ChainHead readAccess() {
        var chain = new AccessChain(seals(), (offset, toldByTheVerification) -> {});
        try {
            scan(
                    Topic.ACCESS,
                    extents(Topic.ACCESS).get(0),
                    stored -> chain.accept(stored.offset(), stored.key(), stored.value()));
        } catch (BrokenLogException e) {
            throw new IllegalArgumentException("The backup cannot be used: " + e.getMessage(), e);
        }
        if (chain.head().revision() == 0) {
            throw new IllegalArgumentException("The backup cannot be used: it has no genesis record");
        }
        return chain.head();
    }

    /** An anchor that was written during the backup may name records that the backup missed, so its partition ends before it. */
    private Extent settle(Topic topic, Extent extent) {
        var end = new AtomicLong(extent.end());
        if (topic == Topic.ACTIVITY && extent.settled() < extent.end()) {
            archive.scan(topic, extent, stored -> {
                if (stored.offset() >= extent.settled() && isAnchor(stored)) {
                    end.accumulateAndGet(stored.offset(), Math::min);
                }
            });
        }
        return new Extent(extent.partition(), extent.start(), end.get(), end.get());
    }

    private static boolean isAnchor(Stored stored) {
        try {
            return stored.value() != null
                    && PartitionCheck.reread(stored.value()).heads() != null;
        } catch (UncheckedIOException | NoSuchElementException toldByTheVerification) {
            return false;
        }
    }

    @Override
    public List<Topic> topics() {
        return archive.topics();
    }

    @Override
    public Seals seals() {
        return archive.seals();
    }

    @Override
    public List<Extent> extents(Topic topic) {
        return requireNonNull(extents.get(topic));
    }

    @Override
    public Map<Topic, List<Extent>> snapshot() {
        return Topic.HISTORY.stream().collect(Collectors.toMap(topic -> topic, this::extents));
    }

    @Override
    public void scan(Topic topic, Extent extent, Consumer<Stored> sink) {
        archive.scan(topic, extent, stored -> {
            if (stored.offset() < extent.end()) {
                sink.accept(stored);
            }
        });
    }

    @Override
    public void close() {
        archive.close();
    }
}
