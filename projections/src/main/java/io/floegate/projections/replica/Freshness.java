package io.floegate.projections.replica;

import io.floegate.eventlog.kafka.EndProbe;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.kafka.LogUnavailableException;
import io.floegate.projections.state.AccessState;
import io.floegate.projections.stream.AccessProjection;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Knows when this node was last current. Its thread keeps asking Kafka for the end of the access topic; once the
 * projection has got that far, the node was current when the question was sent. Any thread may call it.
 */
final class Freshness implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Freshness.class);
    private static final Duration ANSWER_WITHIN = Duration.ofMillis(2500);
    private static final long SHORTEST_PAUSE = Duration.ofMillis(25).toNanos();
    private static final long LONGEST_PAUSE = Duration.ofSeconds(1).toNanos();

    private final AccessProjection projection;
    private final EndProbe probe;

    private final long ownBound;
    private final Thread thread = new Thread(this::run, "floegate-freshness");

    private volatile long currentAt = System.nanoTime() - Long.MAX_VALUE / 2;
    private volatile @Nullable String failure = "This node has not caught up with the log yet";
    /** Shared by those who wait for a question that has not been sent yet. Guarded by this, as is closed. */
    private @Nullable CompletableFuture<AccessState> nextAnswer;

    private boolean closed;

    Freshness(LogSettings settings, AccessProjection projection, @Nullable Duration ownBound) {
        this.projection = projection;
        this.ownBound = ownBound == null ? Long.MAX_VALUE : ownBound.toNanos();
        this.probe = new EndProbe(settings);

        thread.setDaemon(true);
        thread.start();
    }

    @Nullable
    AccessState current() {
        // In this order, the state is at least as new as the moment.
        long moment = currentAt;
        AccessState state = projection.applied().state();
        return System.nanoTime() - moment < bound(state) && projection.fault() == null ? state : null;
    }

    synchronized CompletableFuture<AccessState> caughtUp() {
        if (closed) {
            return CompletableFuture.failedFuture(shuttingDown());
        }
        if (nextAnswer == null) {
            nextAnswer = new CompletableFuture<>();
            notifyAll();
        }
        return nextAnswer.copy();
    }

    /** Why the last question did not make the node current. */
    Optional<String> failure() {
        return Optional.ofNullable(failure);
    }

    private long bound(AccessState state) {
        return Math.min(ownBound, state.maxStaleness().toNanos());
    }

    private void run() {
        CompletableFuture<AccessState> answer = new CompletableFuture<>();
        try (probe) {
            while (true) {
                answer = awaitTurn();
                try {
                    answer.complete(catchUp());
                } catch (RuntimeException e) {
                    if (failure == null) {
                        LOG.warn("This node is not current: {}", e.getMessage());
                    }
                    failure = String.valueOf(e.getMessage());
                    answer.completeExceptionally(e);
                }
            }
        } catch (InterruptedException e) {
            answer.completeExceptionally(shuttingDown());
        }
    }

    /** A third of the bound leaves room for a slow answer, so that reads seldom have to wait for one. */
    private synchronized CompletableFuture<AccessState> awaitTurn() throws InterruptedException {
        long pause = Math.min(
                LONGEST_PAUSE,
                Math.max(SHORTEST_PAUSE, bound(projection.applied().state()) / 3));
        long until = System.nanoTime() + pause;
        for (long left = pause; nextAnswer == null && !closed && left > 0; left = until - System.nanoTime()) {
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        if (closed) {
            throw new InterruptedException();
        }
        CompletableFuture<AccessState> answer = nextAnswer == null ? new CompletableFuture<>() : nextAnswer;
        nextAnswer = null;
        return answer;
    }

    private AccessState catchUp() throws InterruptedException {
        long consumed = projection.consumed();
        long sentAt = System.nanoTime();
        long end = probe.end(consumed, ANSWER_WITHIN);
        if (end < consumed) {
            throw new LogUnavailableException("Kafka says that the access topic ends at offset " + end
                    + ", but this node has read it to offset " + consumed);
        }
        projection.awaitConsumed(end, sentAt + ANSWER_WITHIN.toNanos());
        Optional<String> objection = projection.objection();
        if (objection.isPresent()) {
            throw new LogUnavailableException(objection.get());
        }
        currentAt = sentAt;
        failure = null;
        return projection.applied().state();
    }

    private static LogUnavailableException shuttingDown() {
        return new LogUnavailableException("This node is shutting down");
    }

    @Override
    public void close() {
        CompletableFuture<AccessState> unanswered;
        synchronized (this) {
            closed = true;
            unanswered = nextAnswer;
            notifyAll();
        }
        if (unanswered != null) {
            unanswered.completeExceptionally(shuttingDown());
        }
        try {
            thread.join(2 * ANSWER_WITHIN.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        failure = shuttingDown().getMessage();
    }
}
