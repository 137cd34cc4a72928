package io.floegate.gateway.upstream.transport;

import static io.vertx.core.Future.failedFuture;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Outage;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/**
 * Stops sending to an upstream that keeps failing to answer, and lets one request at a time find out whether it is back. A node's
 * event loops share it, so that one answer ends the pause for all. Thread-safe.
 */
@Internal
public final class CircuitBreaker {
    public static final int FAILURES_TO_OPEN = 10;

    private static final Duration PAUSE = Duration.ofSeconds(1);

    private final String catalog;
    private volatile int failuresInARow;
    private long failedAt;
    private boolean trying;

    public CircuitBreaker(String catalog) {
        this.catalog = catalog;
    }

    /** Any reply counts as an answer: an error may be about one table. */
    public <T> Future<T> guard(Supplier<Future<T>> request) {
        boolean open = failuresInARow >= FAILURES_TO_OPEN;
        if (open && !startTrial()) {
            return failedFuture(Outage.unavailable(
                    "The catalog '%s' has not been answering, so requests to it are paused for a second"
                            .formatted(catalog),
                    new TimeoutException()));
        }
        return EventLoop.attempt(request).andThen(result -> {
            boolean answered = result.succeeded() || ResponseBodyReader.foundNoRoom(result.cause());
            if (open || !answered || failuresInARow > 0) {
                count(answered, open);
            }
        });
    }

    private synchronized boolean startTrial() {
        if (trying || System.nanoTime() - failedAt < PAUSE.toNanos()) {
            return false;
        }
        trying = true;
        return true;
    }

    private synchronized void count(boolean answered, boolean trial) {
        trying &= !trial;
        failuresInARow = answered ? 0 : Math.min(failuresInARow + 1, FAILURES_TO_OPEN);
        failedAt = System.nanoTime();
    }
}
