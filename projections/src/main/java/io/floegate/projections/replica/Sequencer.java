package io.floegate.projections.replica;

import io.floegate.eventlog.chain.AccessAppender;
import io.floegate.eventlog.chain.AccessEncoder;
import io.floegate.eventlog.chain.ChainHead;
import io.floegate.eventlog.chain.SealedRevision;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.kafka.LogUnavailableException;
import io.floegate.eventlog.kafka.UnknownOutcomeException;
import io.floegate.projections.stream.AccessProjection;
import io.floegate.projections.stream.Applied;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides this node's commands in order, on a thread of its own, and appends them: catch up, decide, send, read back. */
final class Sequencer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Sequencer.class);
    private static final int MAX_WAITING = 4096;
    private static final int MAX_PER_RECORD = 256;
    private static final Duration DECIDE_WITHIN = Duration.ofSeconds(10);
    private static final Duration READ_BACK_WITHIN = Duration.ofSeconds(10);
    private static final Duration CLOSE_WITHIN = Duration.ofSeconds(5);
    private static final long IDLE_MILLIS = 100;

    private final AccessProjection projection;
    private final Freshness freshness;
    private final Clock clock;
    private final String ownKey;
    private final AccessEncoder encoder;
    private final AccessAppender appender;
    private final BlockingQueue<Submission<?>> waiting = new ArrayBlockingQueue<>(MAX_WAITING);
    private final Thread thread = new Thread(this::run, "floegate-sequencer");
    private volatile boolean closed;

    Sequencer(LogSettings settings, AccessProjection projection, Freshness freshness, Clock clock) {
        this.projection = projection;
        this.freshness = freshness;
        this.clock = clock;
        this.ownKey = settings.key().id();
        this.encoder = new AccessEncoder(settings);
        this.appender = new AccessAppender(settings);
        thread.setDaemon(true);
        thread.start();
    }

    synchronized <T> CompletableFuture<T> submit(Command<T> command) {
        var answer = new CompletableFuture<T>();
        if (closed) {
            answer.completeExceptionally(new LogUnavailableException("This node is shutting down"));
        } else if (!waiting.offer(new Submission<>(command, System.nanoTime() + DECIDE_WITHIN.toNanos(), answer))) {
            answer.completeExceptionally(new LogUnavailableException("Too many changes are waiting for the log"));
        }
        return answer;
    }

    /** Whether the chain has yet to announce this node's key. The next record from here does. */
    boolean keyUnannounced() {
        ChainHead head = projection.applied().head();
        return head.revision() > 0
                && !head.keys().active().contains(ownKey)
                && !head.keys().retired().containsKey(ownKey);
    }

    private void run() {
        List<Submission<?>> batch = new ArrayList<>();
        try {
            while (!closed || !batch.isEmpty() || !waiting.isEmpty()) {
                Submission<?> first = batch.isEmpty() ? waiting.poll(IDLE_MILLIS, TimeUnit.MILLISECONDS) : null;
                if (first != null) {
                    batch.add(first);
                }
                waiting.drainTo(batch, MAX_PER_RECORD - batch.size());
                batch.removeIf(Sequencer::expire);
                if (!batch.isEmpty() || keyUnannounced()) {
                    batch = new ArrayList<>(play(batch));
                }
            }
        } catch (InterruptedException e) {
            LOG.warn("Stopped with changes still waiting for the log");
        } finally {
            refuseMore();
            waiting.drainTo(batch);
            fail(batch, new LogUnavailableException("This node is shutting down"));
        }
    }

    private static boolean expire(Submission<?> submission) {
        return System.nanoTime() - submission.deadline() > 0
                && submission
                        .answer()
                        .completeExceptionally(new LogUnavailableException(
                                "The change waited too long behind others for the log, and was not made"));
    }

    /** Returns the commands that must be decided again. */
    private List<Submission<?>> play(List<Submission<?>> batch) throws InterruptedException {
        try {
            freshness.caughtUp().get();
        } catch (ExecutionException e) {
            fail(batch, e.getCause() == null ? e : e.getCause());
            return List.of();
        }
        Applied base = projection.applied();
        var round = new Round(encoder, base, clock.instant());
        batch.forEach(round::decide);
        if (!round.writes() && !keyUnannounced()) {
            return List.of();
        }
        try {
            SealedRevision sealed = round.seal();
            long end = appender.append(sealed);
            long durableAt = System.nanoTime();
            if (!successorOf(base, end).head().digest().equals(sealed.digest())) {
                return round.lost();
            }
            round.won(durableAt);
            return List.of();
        } catch (RuntimeException e) {
            LOG.warn("Revision {} failed: {}", base.head().revision() + 1, e.getMessage());
            return round.failed(e);
        }
    }

    private Applied successorOf(Applied base, long end) {
        try {
            projection.awaitConsumed(end, System.nanoTime() + READ_BACK_WITHIN.toNanos());
            return base.next().orElseThrow(() -> new LogUnavailableException("The record was skipped"));
        } catch (LogUnavailableException e) {
            throw new UnknownOutcomeException("The change was sent, but this node could not read it back", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new UnknownOutcomeException("The change was sent, but this node stopped before reading it back", e);
        }
    }

    private static void fail(List<Submission<?>> batch, Throwable failure) {
        batch.forEach(submission -> submission.answer().completeExceptionally(failure));
    }

    private synchronized void refuseMore() {
        closed = true;
    }

    /** Finishes the commands that are waiting, if Kafka allows. */
    @Override
    public void close() {
        refuseMore();
        try (appender) {
            thread.join(CLOSE_WITHIN.toMillis());
            thread.interrupt();
            thread.join(CLOSE_WITHIN.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
