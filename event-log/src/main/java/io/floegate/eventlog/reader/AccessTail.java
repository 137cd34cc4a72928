package io.floegate.eventlog.reader;

import io.floegate.eventlog.chain.AccessChain;
import io.floegate.eventlog.chain.AccessRecord;
import io.floegate.eventlog.chain.BrokenLogException;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.kafka.LogUnavailableException;
import io.floegate.eventlog.kafka.Topic;
import java.util.function.Consumer;

/** Reads the access topic a stretch at a time, each from where the last one ended. Used by one thread, and not after a failure. */
public final class AccessTail {
    private final LogSettings settings;
    private final AccessChain chain;
    private long next;

    public AccessTail(LogSettings settings) {
        this.settings = settings;
        this.chain = new AccessChain(settings);
    }

    /**
     * Gives the revisions that have come since the last call, and reports on all that was read so far. It blocks.
     *
     * @throws BrokenLogException where a node would stop
     */
    public ReadReport readOn(Consumer<AccessRecord> sink) {
        try (var source = new KafkaSource(settings)) {
            Extent all = source.extents(Topic.ACCESS).get(0);
            if (all.end() < next) {
                throw new LogUnavailableException(
                        "The access topic ends at offset %d, and was read up to %d".formatted(all.end(), next));
            }
            source.scan(
                    Topic.ACCESS,
                    all.from(next),
                    stored -> chain.accept(stored.offset(), stored.key(), stored.value())
                            .ifPresent(sink));
            next = all.end();
            return new ReadReport(chain.skipped(), 0);
        }
    }
}
