package io.floegate.gateway.http;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.Internal;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The memory budget for large replies: it bounds what they take together, on their way in from upstreams and out to clients. Those
 * that find no room wait in turn, unread. Whatever one owner holds, the others still have some room. Thread-safe.
 */
public final class ReplyRoom {
    /** Smaller replies are not counted, and never wait. */
    public static final int FREE_BYTES = 1 << 20;

    /** The owner of replies that are for no principal. */
    public static final Object GATEWAY = "gateway";

    /** A reply of unknown length takes twice its size for a moment, and half of the heap is for everything else. */
    private static final int HEAP_PER_BYTE = 4;

    private final long capacity;
    private final Map<Share, Runnable> waiting = new LinkedHashMap<>();
    private final Map<Object, Long> held = new ConcurrentHashMap<>();
    private long used;

    public ReplyRoom(long capacity) {
        this.capacity = capacity;
    }

    public static ReplyRoom forThisHeap() {
        return new ReplyRoom(Runtime.getRuntime().maxMemory() / HEAP_PER_BYTE);
    }

    /** For bytes that are in memory already, or must not wait. */
    public synchronized Share take(Object owner, long bytes) {
        var share = new Share(owner, bytes);
        count(owner, bytes);
        return share;
    }

    /** For what can be done without. It never waits, and leaves half of the room to those that do. */
    @Internal
    public synchronized Optional<Share> takeIfSpare(Object owner, long bytes) {
        return used + bytes <= capacity / 2 ? Optional.of(take(owner, bytes)) : Optional.empty();
    }

    /** @param admitted runs on any thread once there is room, as there always is for a reply that is alone */
    public synchronized Share await(Object owner, long bytes, Runnable admitted) {
        var share = new Share(owner, bytes);
        waiting.put(share, admitted);
        admit();
        return share;
    }

    public synchronized long used() {
        return used;
    }

    /** Whether this owner holds so much that its next reply may have to wait while those of others need not. */
    public boolean isCrowdedBy(Object owner) {
        return held.getOrDefault(owner, 0L) > capacity / 2;
    }

    private void admit() {
        for (Share next = nextToAdmit(); next != null; next = nextToAdmit()) {
            count(next.owner, next.bytes);
            requireNonNull(waiting.remove(next)).run();
        }
    }

    /** In order of arrival, except that nobody waits behind the owner who holds the most. */
    private @Nullable Share nextToAdmit() {
        if (waiting.isEmpty()) {
            return null;
        }
        Share first = waiting.keySet().iterator().next();
        if (used == 0 || used + first.bytes <= capacity) {
            return first;
        }
        var greediest = Collections.max(held.entrySet(), Map.Entry.comparingByValue());
        long ofOthers = used - greediest.getValue();
        return waiting.keySet().stream()
                .filter(share -> !share.owner.equals(greediest.getKey()))
                .findFirst()
                .filter(share ->
                        used + share.bytes <= capacity || ofOthers + share.bytes <= capacity / (ofOthers == 0 ? 2 : 4))
                .orElse(null);
    }

    private void count(Object owner, long bytes) {
        used += bytes;
        held.merge(owner, bytes, Long::sum);
        held.remove(owner, 0L);
    }

    /** What one reply holds, or waits for. */
    public final class Share {
        private final Object owner;
        private long bytes;

        private Share(Object owner, long bytes) {
            this.owner = owner;
            this.bytes = bytes;
        }

        public void release() {
            synchronized (ReplyRoom.this) {
                if (waiting.remove(this) == null) {
                    count(owner, -bytes);
                }
                bytes = 0;
                admit();
            }
        }
    }
}
