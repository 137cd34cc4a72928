package io.floegate.eventlog.verify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.chain.AccessChain;
import io.floegate.eventlog.chain.BrokenLogException;
import io.floegate.eventlog.chain.ChainHead;
import io.floegate.eventlog.event.ActivityEvent;
import io.floegate.eventlog.journal.JournalRecord;
import io.floegate.eventlog.kafka.Topic;
import io.floegate.eventlog.reader.Extent;
import io.floegate.eventlog.reader.Flaw;
import io.floegate.eventlog.reader.LogSource;
import io.floegate.eventlog.reader.PartitionCheck;
import io.floegate.eventlog.reader.Stored;
import io.floegate.eventlog.seal.Digests;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiPredicate;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One pass over the three topics. Its memory follows the number of writers, not that of records. */
public final class Verification {
    private static final int FLAWS_KEPT = 100;

    /** An anchor names a head within a minute of its writing. The rest is room for clocks that differ. */
    private static final Duration ANCHORED_WITHIN = Duration.ofMinutes(10);

    /**
     * @param flaws the first ones; within a partition, in the order of their offsets
     * @param readsSince the time of the oldest read that is left, if some have expired
     * @param checkpoint absent if there is a flaw: a broken log must not become the measure of later ones
     */
    public record Result(
            Map<String, Long> records,
            long flawCount,
            List<Flaw> flaws,
            @Nullable Instant readsSince,
            @Nullable Checkpoint checkpoint) {}

    private record Chain(String topic, int partition, String writer) {}

    /** That a chain reached this far, as an anchor or the checkpoint says. */
    private record Claim(long sequence, String digest, Instant writtenAfter, String source) {}

    private final LogSource source;
    private final @Nullable Checkpoint earlier;
    private final Runnable afterEachRecord;
    private final Map<String, Long> records = new LinkedHashMap<>();
    private final List<Flaw> flaws = new ArrayList<>();
    private final List<Checkpoint.Prefix> prefixes = new ArrayList<>();
    private final Map<Chain, Checkpoint.ReadHead> readHeads = new LinkedHashMap<>();
    private final Map<Chain, Claim> anchored = new LinkedHashMap<>();
    private final Map<Chain, Claim> checkpointed = new LinkedHashMap<>();
    private final Map<Chain, PartitionCheck.Tip> tips = new HashMap<>();
    private final Map<Integer, Instant> oldestReads = new HashMap<>();
    private long flawCount;
    private long highestDecidedOn;

    private Verification(LogSource source, @Nullable Checkpoint earlier, Runnable afterEachRecord) {
        this.source = source;
        this.earlier = earlier;
        this.afterEachRecord = afterEachRecord;
    }

    /** @throws IllegalArgumentException if the checkpoint is of another realm or format */
    public static Result run(LogSource source, @Nullable Checkpoint earlier, Instant now, Runnable afterEachRecord) {
        if (earlier != null
                && (earlier.format() != Checkpoint.FORMAT
                        || !source.seals().realm().equals(earlier.realm()))) {
            throw new IllegalArgumentException("The checkpoint is not one of the realm '%s', in this version's format"
                    .formatted(source.seals().realm()));
        }
        return new Verification(source, earlier, afterEachRecord).run(now);
    }

    private Result run(Instant now) {
        Map<Topic, List<Extent>> extents = source.snapshot();
        Stream.ofNullable(earlier)
                .flatMap(checkpoint -> checkpoint.readHeads().stream())
                .forEach(head -> checkpointed.put(
                        new Chain(Topic.READS.suffix(), head.partition(), head.writer()),
                        new Claim(head.sequence(), head.digest(), head.time(), "the checkpoint")));
        Extent access = requireNonNull(extents.get(Topic.ACCESS)).get(0);
        ChainHead head = verifyAccess(access);
        boolean accessIsWhole = flawCount == 0;
        for (Topic topic : List.of(Topic.ACTIVITY, Topic.READS)) {
            requireNonNull(extents.get(topic))
                    .forEach(extent ->
                            verifyJournal(topic, extent, accessIsWhole ? head.keys()::vouches : (key, time) -> true));
        }
        if (accessIsWhole && highestDecidedOn > head.revision()) {
            atEnd(
                    Topic.ACCESS,
                    access,
                    "it ends at revision %d, but a request was decided on revision %d"
                            .formatted(head.revision(), highestDecidedOn));
        }
        Stream.of(anchored, checkpointed)
                .forEach(claims -> claims.forEach((chain, claim) -> holdAgainstEnd(extents, chain, claim)));
        Stream.ofNullable(earlier)
                .flatMap(checkpoint -> checkpoint.prefixes().stream())
                .filter(old -> prefixes.stream()
                        .noneMatch(found -> found.topic().equals(old.topic()) && found.partition() == old.partition()))
                .forEach(old -> flag(new Flaw(
                        old.topic(),
                        old.partition(),
                        0,
                        true,
                        "the checkpoint has this partition, and the log does not")));
        boolean expired = requireNonNull(extents.get(Topic.READS)).stream().anyMatch(extent -> extent.start() > 0);
        return new Result(
                records,
                flawCount,
                flaws,
                expired
                        ? oldestReads.values().stream()
                                .min(Comparator.naturalOrder())
                                .orElse(now)
                        : null,
                flawCount > 0
                        ? null
                        : new Checkpoint(
                                Checkpoint.FORMAT,
                                source.seals().realm(),
                                now,
                                prefixes,
                                List.copyOf(readHeads.values())));
    }

    private ChainHead verifyAccess(Extent extent) {
        String name = source.seals().nameOf(Topic.ACCESS);
        var chain = new AccessChain(source.seals(), (offset, why) -> flag(new Flaw(name, 0, offset, false, why)));
        var broken = new AtomicBoolean();
        scan(Topic.ACCESS, extent, stored -> {
            try {
                if (!broken.get()) {
                    chain.accept(stored.offset(), stored.key(), stored.value());
                }
            } catch (BrokenLogException e) {
                broken.set(true);
                flag(new Flaw(name, 0, stored.offset(), true, String.valueOf(e.getMessage())));
            }
        });
        if (chain.head().revision() == 0 && !broken.get()) {
            atEnd(Topic.ACCESS, extent, "the genesis record is missing");
        }
        return chain.head();
    }

    private void verifyJournal(Topic topic, Extent extent, BiPredicate<String, Instant> vouches) {
        var memory = new PartitionCheck.InMemory();
        var check = new PartitionCheck(
                source.seals(), topic, vouches, topic == Topic.READS && extent.start() > 0, memory, this::flag);
        scan(
                topic,
                extent,
                stored -> check.accept(stored).ifPresent(record -> {
                    var chain = new Chain(topic.suffix(), extent.partition(), record.writer());
                    PartitionCheck.Tip before =
                            tips.put(chain, memory.tipOf(record.writer()).orElseThrow());
                    Claim claim = checkpointed.get(chain);
                    if (claim != null
                            && before != null
                            && before.sequence() == claim.sequence()
                            && record.sequence() > claim.sequence()
                            && !before.digests().contains(claim.digest())) {
                        flag(new Flaw(
                                source.seals().nameOf(topic),
                                extent.partition(),
                                stored.offset(),
                                true,
                                "the records of its writer before it are not those of the checkpoint"));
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
                    if (stored.offset() < extent.settled()) {
                        noteClaims(record);
                    }
                }));
    }

    private void noteClaims(JournalRecord record) {
        for (JournalRecord.Head head : Objects.requireNonNullElse(record.heads(), List.<JournalRecord.Head>of())) {
            anchored.merge(
                    new Chain(head.topic(), head.partition(), record.writer()),
                    new Claim(head.sequence(), head.digest(), record.time().minus(ANCHORED_WITHIN), "an anchor"),
                    (old, next) -> next.sequence() > old.sequence() ? next : old);
        }
        // A refused change of access may have been decided on a revision that was never written.
        record.allEvents().stream()
                .filter(event -> !(event instanceof ActivityEvent.Attempted attempt
                        && attempt.changes().isEmpty()))
                .flatMap(event -> event.decided().stream())
                .forEach(decision -> highestDecidedOn = Math.max(highestDecidedOn, decision.revision()));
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
            atEnd(
                    topic,
                    extent,
                    "record %d of the writer %s, which %s names, is missing or changed"
                            .formatted(claim.sequence(), chain.writer(), claim.source()));
        }
    }

    /** Also holds a partition that is kept for ever against the checkpoint. */
    private void scan(Topic topic, Extent extent, Consumer<Stored> sink) {
        Optional<Checkpoint.Prefix> old = Stream.ofNullable(earlier)
                .flatMap(checkpoint -> checkpoint.prefixes().stream())
                .filter(prefix -> prefix.topic().equals(topic.suffix()) && prefix.partition() == extent.partition())
                .findFirst();
        // With whole chains gone, and their anchors, nothing else would show it.
        if (topic == Topic.ACTIVITY && extent.start() > 0) {
            flag(new Flaw(
                    source.seals().nameOf(topic),
                    extent.partition(),
                    0,
                    true,
                    "its records before offset %d were deleted".formatted(extent.start())));
        }
        var count = new AtomicLong();
        var digest = new StringBuilder(Digests.NONE);
        source.scan(topic, extent, stored -> {
            sink.accept(stored);
            digest.replace(
                    0,
                    digest.length(),
                    Digests.of((digest + Digests.of(Objects.requireNonNullElse(stored.value(), new byte[0])))
                            .getBytes(UTF_8)));
            count.incrementAndGet();
            if (old.filter(prefix ->
                            prefix.records() == count.get() && !prefix.digest().equals(digest.toString()))
                    .isPresent()) {
                flag(new Flaw(
                        source.seals().nameOf(topic),
                        extent.partition(),
                        stored.offset(),
                        true,
                        "the records up to here are not those of the checkpoint"));
            }
            afterEachRecord.run();
        });
        old.filter(prefix -> prefix.records() > count.get())
                .ifPresent(prefix -> atEnd(
                        topic,
                        extent,
                        "it has %d records, and had %d at the checkpoint".formatted(count.get(), prefix.records())));
        records.merge(topic.suffix(), count.get(), Long::sum);
        if (topic != Topic.READS) {
            prefixes.add(new Checkpoint.Prefix(topic.suffix(), extent.partition(), count.get(), digest.toString()));
        }
    }

    private void atEnd(Topic topic, Extent extent, String problem) {
        flag(new Flaw(source.seals().nameOf(topic), extent.partition(), extent.end(), true, problem));
    }

    private void flag(Flaw flaw) {
        if (flawCount++ < FLAWS_KEPT) {
            flaws.add(flaw);
        }
    }
}
