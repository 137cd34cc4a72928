package io.floegate.gateway.identity;

import io.floegate.gateway.config.LimitsConfig;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** A token bucket in one number: the moment at which it will be full again. Thread-safe. */
final class TokenBucket {
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

    private final long cost;
    private final long depth;
    private final AtomicLong fullAt = new AtomicLong();

    TokenBucket(int perSecond, Duration burst) {
        this.cost = perSecond == LimitsConfig.UNLIMITED ? 0 : SECOND / perSecond;
        this.depth = burst.toNanos();
    }

    /** A refusal costs nothing, so a client that keeps asking still gets its rate. */
    boolean take(long nowNanos) {
        while (true) {
            long before = fullAt.get();
            // Only a clock that was set back can leave it that far ahead.
            boolean full = before < nowNanos || before - nowNanos > depth + SECOND;
            long after = (full ? nowNanos : before) + cost;
            if (after - nowNanos > depth) {
                return false;
            }
            if (fullAt.compareAndSet(before, after)) {
                return true;
            }
        }
    }

    /** Takes for what has happened already. At most it empties the bucket. */
    void charge(long count, long nowNanos) {
        fullAt.updateAndGet(before -> Math.min(Math.max(before, nowNanos) + count * cost, nowNanos + depth));
    }

    void giveBack() {
        fullAt.addAndGet(-cost);
    }
}
