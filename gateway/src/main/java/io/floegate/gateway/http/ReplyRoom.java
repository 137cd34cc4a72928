package io.floegate.gateway.http;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Bounds the memory that a node's large replies take together, on their way in from upstreams and out to clients. Those
 * that find no room wait in turn, unread. Thread-safe.
 */
public final class ReplyRoom {
    /** Smaller replies are not counted, and never wait. */
    public static final int FREE_BYTES = 1 << 20;

    /** A reply of unknown length takes twice its size for a moment, and half of the heap is for everything else. */
    private static final int HEAP_PER_BYTE = 4;

    private final long capacity;
    private final Map<Share, Runnable> waiting = new LinkedHashMap<>();
    private long used;

    public ReplyRoom(long capacity) {
        this.capacity = capacity;
    }

    public static ReplyRoom forThisHeap() {
        return new ReplyRoom(Runtime.getRuntime().maxMemory() / HEAP_PER_BYTE);
    }

    /** For bytes that are in memory already, or must not wait. */
    public synchronized Share take(long bytes) {
        used += bytes;
        return new Share(bytes);
    }

    /** @param admitted runs on any thread once there is room, as there always is for a reply that is alone */
    public synchronized Share await(long bytes, Runnable admitted) {
        var share = new Share(bytes);
        waiting.put(share, admitted);
        admit();
        return share;
    }

    public synchronized long used() {
        return used;
    }

    private void admit() {
        for (var turns = waiting.entrySet().iterator(); turns.hasNext(); ) {
            var next = turns.next();
            if (used > 0 && used + next.getKey().bytes > capacity) {
                return;
            }
            used += next.getKey().bytes;
            turns.remove();
            next.getValue().run();
        }
    }

    /** What one reply holds, or waits for. */
    public final class Share {
        private long bytes;

        private Share(long bytes) {
            this.bytes = bytes;
        }

        public void release() {
            synchronized (ReplyRoom.this) {
                if (waiting.remove(this) == null) {
                    used -= bytes;
                }
                bytes = 0;
                admit();
            }
        }
    }
}
