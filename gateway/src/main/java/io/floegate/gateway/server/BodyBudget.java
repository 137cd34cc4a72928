package io.floegate.gateway.server;

/** Bounds the large request bodies that are in memory together. Owned by one event loop. */
final class BodyBudget {
    /** Ordinary requests are smaller, and never wait for large ones. */
    static final int FREE_BYTES = 64 << 10;

    /** A parsed body can take thirty times its size, and half of the heap is for everything else. */
    private static final int HEAP_PER_BYTE = 64;

    private final long capacity;
    private long used;

    BodyBudget(long capacity) {
        this.capacity = capacity;
    }

    static BodyBudget forOneEventLoop() {
        Runtime runtime = Runtime.getRuntime();
        return new BodyBudget(runtime.maxMemory() / HEAP_PER_BYTE / runtime.availableProcessors());
    }

    Share newShare() {
        return new Share();
    }

    /** What one request holds. */
    final class Share {
        private long held;

        /** Whether there is room for its body to be that large. There always is for one that is alone. */
        boolean growTo(long bytes) {
            long more = Math.max(0, bytes - FREE_BYTES - held);
            if (more > 0 && used > held && used + more > capacity) {
                return false;
            }
            held += more;
            used += more;
            return true;
        }

        void release() {
            used -= held;
            held = 0;
        }
    }
}
