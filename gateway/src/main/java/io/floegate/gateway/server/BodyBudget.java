package io.floegate.gateway.server;

import java.util.HashMap;
import java.util.Map;

/** Bounds the large request bodies that are in memory together. Owned by one event loop. */
final class BodyBudget {
    /** Ordinary requests are smaller, and never wait for large ones. */
    static final int FREE_BYTES = 64 << 10;

    /** A parsed body can take thirty times its size, and half of the heap is for everything else. */
    private static final int HEAP_PER_BYTE = 64;

    private final long capacity;
    private final Map<Object, Long> byOwner = new HashMap<>();
    private long used;

    BodyBudget(long capacity) {
        this.capacity = capacity;
    }

    static BodyBudget forOneEventLoop() {
        Runtime runtime = Runtime.getRuntime();
        return new BodyBudget(runtime.maxMemory() / HEAP_PER_BYTE / runtime.availableProcessors());
    }

    Share newShare() {
        return newShare("");
    }

    Share newShare(Object owner) {
        return new Share(owner);
    }

    /** However much one owner holds, the others together still have a quarter of the capacity. */
    private boolean fitsBesideTheGreediest(Object owner, long more) {
        long most = byOwner.entrySet().stream()
                .filter(other -> !other.getKey().equals(owner))
                .mapToLong(Map.Entry::getValue)
                .max()
                .orElse(0);
        return used - most + more <= capacity / 4;
    }

    /** What one request holds. */
    final class Share {
        private final Object owner;
        private long held;

        private Share(Object owner) {
            this.owner = owner;
        }

        /** Whether there is room for its body to be that large. There always is for one that is alone. */
        boolean growTo(long bytes) {
            long more = Math.max(0, bytes - FREE_BYTES - held);
            if (more == 0) {
                return true;
            }
            if (used > held && used + more > capacity && !fitsBesideTheGreediest(owner, more)) {
                return false;
            }
            byOwner.merge(owner, more, Long::sum);
            held += more;
            used += more;
            return true;
        }

        void release() {
            if (held > 0) {
                byOwner.computeIfPresent(owner, (same, all) -> all == held ? null : all - held);
            }
            used -= held;
            held = 0;
        }
    }
}
