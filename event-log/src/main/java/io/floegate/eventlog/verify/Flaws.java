package io.floegate.eventlog.verify;

import io.floegate.eventlog.kafka.Seals;
import io.floegate.eventlog.kafka.Topic;
import io.floegate.eventlog.reader.Extent;
import io.floegate.eventlog.reader.Flaw;
import java.util.ArrayList;
import java.util.List;

/** Counts the flaws of a log, and keeps the first ones. */
final class Flaws {
    private static final int KEPT = 100;

    private final Seals seals;
    private final List<Flaw> first = new ArrayList<>();
    private long count;

    Flaws(Seals seals) {
        this.seals = seals;
    }

    void add(Flaw flaw) {
        if (count++ < KEPT) {
            first.add(flaw);
        }
    }

    /** Something is missing or changed, at or before that offset. */
    void gapAt(Topic topic, Extent extent, long offset, String problem) {
        add(new Flaw(seals.nameOf(topic), extent.partition(), offset, true, problem));
    }

    void gapAtEnd(Topic topic, Extent extent, String problem) {
        gapAt(topic, extent, extent.end(), problem);
    }

    List<Flaw> first() {
        return first;
    }

    long count() {
        return count;
    }
}
