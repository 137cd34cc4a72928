package io.floegate.eventlog.verify;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.journal.JournalRecord;
import io.floegate.eventlog.kafka.Topic;
import io.floegate.eventlog.reader.Extent;
import io.floegate.eventlog.reader.PartitionCheck;
import io.floegate.eventlog.reader.Stored;
import io.floegate.eventlog.seal.Digests;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Holds the end of each writer's chain against what the anchors and the checkpoint say that it reached. */
final class WriterHeads {
    /** An anchor names a head within a minute of its writing. The rest is room for clocks that differ. */
    private static final Duration ANCHORED_WITHIN = Duration.ofMinutes(10);

    private record Chain(String topic, int partition, String writer) {}

    /** That a chain reached this far, as an anchor or the checkpoint says. */
    private record Claim(long sequence, String digest, Instant writtenAfter, String source) {}

    private final Flaws flaws;
    private final Map<Chain, Checkpoint.ReadHead> readHeads = new LinkedHashMap<>();
    private final Map<Chain, Claim> anchored = new LinkedHashMap<>();
    private final Map<Chain, Claim> checkpointed = new LinkedHashMap<>();
    private final Map<Chain, PartitionCheck.Tip> tips = new HashMap<>();
    private final Map<Integer, Instant> oldestReads = new HashMap<>();

    WriterHeads(Flaws flaws, List<Checkpoint.ReadHead> earlier) {
        this.flaws = flaws;
        earlier.forEach(head -> checkpointed.put(
                new Chain(Topic.READS.suffix(), head.partition(), head.writer()),
                new Claim(head.sequence(), head.digest(), head.time(), "the checkpoint")));
    }

    /** @param tip of the writer's chain, with this record */
    void advance(Topic topic, Extent extent, Stored stored, JournalRecord record, PartitionCheck.Tip tip) {
        var chain = new Chain(topic.suffix(), extent.partition(), record.writer());
        PartitionCheck.Tip before = tips.put(chain, tip);
        Claim claim = checkpointed.get(chain);
        if (claim != null
                && before != null
                && before.sequence() == claim.sequence()
                && record.sequence() > claim.sequence()
                && !before.digests().contains(claim.digest())) {
            flaws.gapAt(
                    topic,
                    extent,
                    stored.offset(),
                    "the records of its writer before it are not those of the checkpoint");
        }
        if (topic == Topic.READS) {
            oldestReads.putIfAbsent(extent.partition(), record.time());
            readHeads.put(
                    chain,
                    new Checkpoint.ReadHead(
                            extent.partition(),
                            record.writer(),
                            record.sequence(),
                            Digests.of(requireNonNull(stored.value())),
                            record.time()));
        }
    }

    void noteAnchor(JournalRecord record) {
        for (JournalRecord.Head head : Objects.requireNonNullElse(record.heads(), List.<JournalRecord.Head>of())) {
            anchored.merge(
                    new Chain(head.topic(), head.partition(), record.writer()),
                    new Claim(head.sequence(), head.digest(), record.time().minus(ANCHORED_WITHIN), "an anchor"),
                    (old, next) -> next.sequence() > old.sequence() ? next : old);
        }
    }

    /** Once every record has been read. */
    void finish(Map<Topic, List<Extent>> extents) {
        Stream.of(anchored, checkpointed)
                .forEach(claims -> claims.forEach((chain, claim) -> holdAgainstEnd(extents, chain, claim)));
    }

    List<Checkpoint.ReadHead> ofReads() {
        return List.copyOf(readHeads.values());
    }

    Optional<Instant> oldestRead() {
        return oldestReads.values().stream().min(Comparator.naturalOrder());
    }

    private void holdAgainstEnd(Map<Topic, List<Extent>> extents, Chain chain, Claim claim) {
        Topic topic = chain.topic().equals(Topic.READS.suffix()) ? Topic.READS : Topic.ACTIVITY;
        Extent extent = requireNonNull(extents.get(topic)).stream()
                .filter(one -> one.partition() == chain.partition())
                .findFirst()
                .orElse(new Extent(chain.partition(), 0, 0, 0));
        PartitionCheck.Tip tip = tips.get(chain);
        boolean expired = tip == null
                && topic == Topic.READS
                && extent.start() > 0
                && !claim.writtenAfter().isAfter(oldestReads.getOrDefault(chain.partition(), Instant.MAX));
        if (!expired
                && (tip == null
                        || tip.sequence() < claim.sequence()
                        || (tip.sequence() == claim.sequence() && !tip.digests().contains(claim.digest())))) {
            flaws.gapAtEnd(
                    topic,
                    extent,
                    "record %d of the writer %s, which %s names, is missing or changed"
                            .formatted(claim.sequence(), chain.writer(), claim.source()));
        }
    }
}
