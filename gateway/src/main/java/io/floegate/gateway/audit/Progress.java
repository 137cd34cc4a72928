package io.floegate.gateway.audit;

import io.floegate.eventlog.reader.Extent;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.IntConsumer;

/** Tells how far a pass over the log has come, about once a second. Used by one thread. */
public final class Progress {
    private static final long EVERY_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final IntConsumer listener;
    private long total = 1;
    private long done;
    private long toldAt = System.nanoTime();

    public Progress(IntConsumer percentListener) {
        this.listener = percentListener;
    }

    void expect(Collection<List<Extent>> extents) {
        total = Math.max(
                1,
                extents.stream().flatMap(List::stream).mapToLong(Extent::size).sum());
    }

    void step() {
        done++;
        if (System.nanoTime() - toldAt > EVERY_NANOS) {
            listener.accept((int) Math.min(99, 100 * done / total));
            toldAt = System.nanoTime();
        }
    }
}
