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
 * Stops sending to an upstream that keeps failing to answer, and lets one request a second find out whether it is back. A node's
 * event loops share it, so that one answer ends the pause for all. Thread-safe.
 */
@Internal
public final class CircuitBreaker {
    public static final int FAILURES_TO_OPEN = 10;

    private static final Duration PAUSE = Duration.ofSeconds(1);

    private final String catalog;
    private volatile int failuresInARow;
    private long pausedAt;

    public CircuitBreaker(String catalog) {
        this.catalog = catalog;
    }

    /** Any reply counts as an answer: an error may be about one table. */
    public <T> Future<T> guard(Supplier<Future<T>> request) {
        if (failuresInARow >= FAILURES_TO_OPEN && !startTrial()) {
            return failedFuture(Outage.unavailable(
                    "The catalog '%s' has not been answering, so requests to it are paused for a second"
                            .formatted(catalog),
                    new TimeoutException()));
        }
        return EventLoop.attempt(request).andThen(result -> {
            boolean answered = result.succeeded() || ResponseBodyReader.foundNoRoom(result.cause());
            if (!answered || failuresInARow > 0) {
                count(answered);
            }
        });
    }

    /** It does not wait for the last one, which may be about a table that hangs. */
    private synchronized boolean startTrial() {
        if (System.nanoTime() - pausedAt < PAUSE.toNanos()) {
            return false;
        }
        pausedAt = System.nanoTime();
        return true;
    }

    private synchronized void count(boolean answered) {
        if (answered) {
            failuresInARow = 0;
        } else if (failuresInARow < FAILURES_TO_OPEN) {
            // Once it is open, older requests that fail must not put the next trial off.
            pausedAt = System.nanoTime();
            failuresInARow = failuresInARow + 1;
        }
    }
}
