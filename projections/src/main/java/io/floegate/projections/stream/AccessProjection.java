package io.floegate.projections.stream;

import io.floegate.eventlog.chain.AccessChain;
import io.floegate.eventlog.chain.AccessRecord;
import io.floegate.eventlog.chain.BrokenLogException;
import io.floegate.eventlog.chain.ChainHead;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.kafka.LogUnavailableException;
import io.floegate.eventlog.kafka.Topic;
import io.floegate.projections.snapshot.Snapshot;
import io.floegate.projections.snapshot.SnapshotFile;
import io.floegate.projections.snapshot.Snapshots;
import io.floegate.projections.state.AccessFold;
import io.floegate.projections.state.AccessState;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The access state as far as this node has consumed the topic. The Streams thread feeds it; any thread may read it. */
public final class AccessProjection implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(AccessProjection.class);

    private final LogSettings settings;
    private final AccessChain chain;
    private final RememberedHead remembered;
    private final List<Consumer<AccessState>> listeners = new ArrayList<>();
    private Consumer<AccessState> preparation = state -> {};
    private volatile Applied applied = Applied.nothing();
    private volatile @Nullable String fault;
    private volatile long firstOffset = -1;
    private volatile long consumed;
    private long nextOffset;
    private final Snapshots snapshots;
    private final long resumesAt;
    private volatile @Nullable Snapshot latest;

    public AccessProjection(LogSettings settings, Path stateDir) {
        this.settings = settings;
        this.chain = new AccessChain(settings);
        this.remembered = new RememberedHead(stateDir.resolve(settings.realm() + ".head"));
        var file = new SnapshotFile(settings, stateDir);
        this.snapshots = new Snapshots(file);
        Snapshot found = file.read()
                .filter(snapshot -> !remembered.contradicts(snapshot.head()))
                .orElse(null);
        if (found != null) {
            chain.resume(found.head(), found.skipped(), found.voided());
            applied = applied.followedBy(found.head(), found.state());
            nextOffset = found.offset() + 1;
        }
        this.resumesAt = nextOffset;
    }

    /** The first offset that the snapshot does not cover; 0 without one. */
    long resumesAt() {
        return resumesAt;
    }

    public Applied applied() {
        return applied;
    }

    /** Why the projection has stopped for good, if it has. */
    public @Nullable String fault() {
        return fault;
    }

    /** The offset after the last record that was dealt with. */
    public long consumed() {
        return consumed;
    }

    public long skippedRecords() {
        return chain.skipped();
    }

    public long voidRecords() {
        return chain.voided();
    }

    /** As {@link #onState}, but no other thread sees a new state until this has returned. There is only one. */
    public void beforeState(Consumer<AccessState> prepare) {
        synchronized (listeners) {
            preparation = prepare;
            prepare.accept(applied.state());
        }
    }

    /** Calls the listener with the present state, and then on the Streams thread with each new one. */
    public void onState(Consumer<AccessState> listener) {
        synchronized (listeners) {
            listeners.add(listener);
            listener.accept(applied.state());
        }
    }

    /** Blocks until everything before the offset has been dealt with, or the deadline of {@link System#nanoTime}. */
    public synchronized void awaitConsumed(long offset, long deadline) throws InterruptedException {
        while (true) {
            String stopped = fault;
            long left = deadline - System.nanoTime();
            if (stopped != null) {
                throw new LogUnavailableException(stopped);
            } else if (consumed >= offset) {
                return;
            } else if (left <= 0) {
                throw new LogUnavailableException(
                        "This node has consumed the access topic to offset " + consumed + " of " + offset);
            }
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
    }

    /** Why the state must not be used although it has reached the topic's end, if there is a reason. */
    public Optional<String> objection() {
        ChainHead head = applied.head();
        if (head.revision() == 0 && firstOffset > 0) {
            return Optional.of("The genesis record is missing: " + settings.nameOf(Topic.ACCESS) + " starts at offset "
                    + firstOffset);
        }
        if (head.keys().retired().containsKey(settings.key().id())) {
            return Optional.of(
                    "This node's realm key " + settings.key().id() + " is retired. Start it with the new one");
        }
        return remembered.objectionTo(head);
    }

    void acceptKeyless(long offset) {
        chain.accept(offset, null, null);
    }

    /** Streams may present a record again, after a restore. */
    void accept(long offset, byte @Nullable [] key, byte @Nullable [] value) {
        if (fault != null || offset < nextOffset || key == null) {
            return;
        }
        nextOffset = offset + 1;
        try {
            chain.accept(offset, key, value).ifPresent(record -> apply(offset, record));
        } catch (BrokenLogException e) {
            fail(String.valueOf(e.getMessage()));
        } catch (RuntimeException e) {
            LOG.error("The fold failed", e);
            fail("The record at offset " + offset + " of " + settings.nameOf(Topic.ACCESS) + " cannot be applied: "
                    + e);
        }
    }

    private void apply(long offset, AccessRecord record) {
        if (remembered.contradicts(chain.head())) {
            remembered.objectionTo(chain.head()).ifPresent(this::fail);
            return;
        }
        Applied before = applied;
        AccessState state = AccessFold.apply(before.state(), record.revision(), record.time(), record.changes());
        synchronized (listeners) {
            tell(preparation, state);
            applied = before.followedBy(chain.head(), state);
            listeners.forEach(listener -> tell(listener, state));
        }
        snapshots.count(record);
        latest = new Snapshot(offset, chain.head(), chain.skipped(), chain.voided(), state);
    }

    private static void tell(Consumer<AccessState> listener, AccessState state) {
        try {
            listener.accept(state);
        } catch (RuntimeException e) {
            LOG.error("A listener failed at revision {}", state.revision(), e);
        }
    }

    /** Nothing is waiting, so a snapshot would not be outdated at once. */
    void idle() {
        if (latest != null && fault == null) {
            snapshots.offer(latest);
        }
    }

    /** Every record before the offset has been presented. */
    void reached(long offset) {
        if (firstOffset < 0) {
            firstOffset = offset;
        }
        if (offset > consumed) {
            remembered.save(applied.head());
            synchronized (this) {
                consumed = offset;
                notifyAll();
            }
        }
    }

    synchronized void fail(String why) {
        if (fault == null) {
            LOG.error("This node has stopped following the log. {}", why);
            fault = why;
            notifyAll();
        }
    }

    @Override
    public void close() {
        idle();
        snapshots.close();
        remembered.close();
    }
}
