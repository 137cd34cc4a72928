package io.floegate.eventlog.kafka;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

/**
 * What the brokers have answered since one question about the end of the access topic was asked, and whether that
 * settles it. A leader's word alone does not: one that was deposed and has not heard of it tells an old end. Every
 * acknowledged write is on one replica or more of any quorum, so there are two proofs, and neither takes a clock:
 *
 * <ol>
 *   <li>A leader tells its end, and a quorum knows of no later leader.
 *   <li>No replica of a quorum holds anything that this node has not read. This needs no leader at all.
 * </ol>
 */
final class EndOffsetQuorum {
    /** The partition as one broker sees it. */
    record Layout(int epoch, int leader, List<Integer> replicas, List<Integer> inSync, int quorum) {
        static final int NO_LEADER = -1;
        static final Layout UNKNOWN = new Layout(-1, NO_LEADER, List.of(), List.of(), 1);
    }

    private record Claim(Layout layout, long end) {}

    private final long consumed;
    private final Set<Claim> claims = new LinkedHashSet<>();
    private final Map<Integer, Integer> epochs = new HashMap<>();
    private final Map<Integer, Long> logEnds = new HashMap<>();
    private Layout layout;

    /** @param last from the question before, which says whom to ask first */
    EndOffsetQuorum(Layout last, long consumed) {
        this.layout = last;
        this.consumed = consumed;
    }

    Layout layout() {
        return layout;
    }

    /** The first answer replaces the last question's layout even if its epoch is lower, as it is in a topic that was made again. */
    void described(int broker, Layout seen) {
        if (epochs.isEmpty() || seen.epoch() >= layout.epoch()) {
            layout = seen;
        }
        epochs.putIfAbsent(broker, seen.epoch());
    }

    /** The leader of that layout has confirmed its epoch, and told the offset after its last durable record. */
    void claimed(Layout asked, long end) {
        claims.add(new Claim(asked, end));
    }

    /** A replica has told the offset after its last record, durable or not. */
    void holds(int broker, long logEnd) {
        logEnds.merge(broker, logEnd, Math::min);
    }

    /** An offset before which lies everything that was acknowledged when the question was asked. */
    OptionalLong end() {
        for (Claim claim : claims) {
            if (witnesses(claim.layout()) >= claim.layout().quorum()) {
                return OptionalLong.of(claim.end());
            }
        }
        // A replica that is out of sync may have lost what it once held.
        LongSummaryStatistics read = layout.inSync().stream()
                .mapToLong(broker -> logEnds.getOrDefault(broker, Long.MAX_VALUE))
                .filter(logEnd -> logEnd <= consumed)
                .summaryStatistics();
        return read.getCount() >= layout.quorum() ? OptionalLong.of(read.getMax()) : OptionalLong.empty();
    }

    /** Whether a leader has answered, so that only its witnesses are missing. */
    boolean leaderAnswered() {
        return !claims.isEmpty();
    }

    private long witnesses(Layout claimed) {
        return claimed.replicas().stream()
                .filter(broker ->
                        broker == claimed.leader() || epochs.getOrDefault(broker, Integer.MAX_VALUE) <= claimed.epoch())
                .count();
    }
}
