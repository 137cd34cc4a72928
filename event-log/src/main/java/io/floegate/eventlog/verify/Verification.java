package io.floegate.eventlog.verify;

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
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** One pass over the three topics. Its memory follows the number of writers, not that of records. */
public final class Verification {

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

    private final LogSource source;
    private final Flaws flaws;
    private final Prefixes prefixes;
    private final WriterHeads heads;
    private long highestDecidedOn;

    private Verification(LogSource source, @Nullable Checkpoint earlier, Runnable afterEachRecord) {
        this.source = source;
        this.flaws = new Flaws(source.seals());
        this.prefixes = new Prefixes(source, flaws, earlier == null ? List.of() : earlier.prefixes(), afterEachRecord);
        this.heads = new WriterHeads(flaws, earlier == null ? List.of() : earlier.readHeads());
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
        Extent access = requireNonNull(extents.get(Topic.ACCESS)).get(0);
        ChainHead head = verifyAccess(access);
        boolean accessIsWhole = flaws.count() == 0;
        for (Topic topic : List.of(Topic.ACTIVITY, Topic.READS)) {
            requireNonNull(extents.get(topic))
                    .forEach(extent ->
                            verifyJournal(topic, extent, accessIsWhole ? head.keys()::vouches : (key, time) -> true));
        }
        if (accessIsWhole && highestDecidedOn > head.revision()) {
            flaws.gapAtEnd(
                    Topic.ACCESS,
                    access,
                    "it ends at revision %d, but a request was decided on revision %d"
                            .formatted(head.revision(), highestDecidedOn));
        }
        heads.finish(extents);
        prefixes.finish();
        boolean expired = requireNonNull(extents.get(Topic.READS)).stream().anyMatch(extent -> extent.start() > 0);
        return new Result(
                prefixes.records(),
                flaws.count(),
                flaws.first(),
                expired ? heads.oldestRead().orElse(now) : null,
                flaws.count() > 0
                        ? null
                        : new Checkpoint(
                                Checkpoint.FORMAT, source.seals().realm(), now, prefixes.found(), heads.ofReads()));
    }

    private ChainHead verifyAccess(Extent extent) {
        String name = source.seals().nameOf(Topic.ACCESS);
        var chain = new AccessChain(source.seals(), (offset, why) -> flaws.add(new Flaw(name, 0, offset, false, why)));
        var broken = new AtomicBoolean();
        prefixes.scan(Topic.ACCESS, extent, stored -> {
            try {
                if (!broken.get()) {
                    chain.accept(stored.offset(), stored.key(), stored.value());
                }
            } catch (BrokenLogException e) {
                broken.set(true);
                flaws.gapAt(Topic.ACCESS, extent, stored.offset(), String.valueOf(e.getMessage()));
            }
        });
        if (chain.head().revision() == 0 && !broken.get()) {
            flaws.gapAtEnd(Topic.ACCESS, extent, "the genesis record is missing");
        }
        return chain.head();
    }

    private void verifyJournal(Topic topic, Extent extent, BiPredicate<String, Instant> vouches) {
        var memory = new PartitionCheck.InMemory();
        var check = new PartitionCheck(
                source.seals(), topic, vouches, topic == Topic.READS && extent.start() > 0, memory, flaws::add);
        prefixes.scan(
                topic,
                extent,
                stored -> check.accept(stored).ifPresent(record -> {
                    heads.advance(
                            topic,
                            extent,
                            stored,
                            record,
                            memory.tipOf(record.writer()).orElseThrow());
                    if (stored.offset() < extent.settled()) {
                        heads.noteAnchor(record);
                        noteDecisions(record);
                    }
                }));
    }

    /** A refused change of access may have been decided on a revision that was never written. */
    private void noteDecisions(JournalRecord record) {
        record.allEvents().stream()
                .filter(event -> !(event instanceof ActivityEvent.Attempted attempt
                        && attempt.changes().isEmpty()))
                .flatMap(event -> event.decided().stream())
                .forEach(decision -> highestDecidedOn = Math.max(highestDecidedOn, decision.revision()));
    }
}
