package io.floegate.gateway.upstream.inventory;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.http.ReplyRoom;
import java.util.ArrayList;
import java.util.List;

/** The memory that the lists for one request take from the node's room for large replies. Closing it ends their reading. Thread-safe. */
@Internal
public final class ListMemory implements AutoCloseable {
    private static final int BYTES_PER_NAME = 300;
    private static final int BYTES_PER_CHARACTER = 4;

    private final ReplyRoom room;
    private final Object owner;
    private final List<ReplyRoom.Share> shares = new ArrayList<>();
    private long left = ReplyRoom.FREE_BYTES;
    private boolean closed;

    public ListMemory(ReplyRoom room, Object owner) {
        this.room = room;
        this.owner = owner;
    }

    /** False if there is no room for it. */
    synchronized boolean holds(String name) {
        long bytes = BYTES_PER_NAME + (long) BYTES_PER_CHARACTER * name.length();
        if (!closed && left < bytes) {
            long more = Math.max(bytes, ReplyRoom.FREE_BYTES);
            room.takeIfSpare(owner, more).ifPresent(share -> {
                shares.add(share);
                left += more;
            });
        }
        if (closed || left < bytes) {
            return false;
        }
        left -= bytes;
        return true;
    }

    synchronized boolean isClosed() {
        return closed;
    }

    @Override
    public synchronized void close() {
        closed = true;
        shares.forEach(ReplyRoom.Share::release);
    }
}
