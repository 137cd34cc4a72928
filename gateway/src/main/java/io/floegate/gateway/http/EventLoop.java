package io.floegate.gateway.http;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.Internal;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.internal.ContextInternal;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;

/** Keeps a request on the event loop that it arrived on, and heavy work off it. */
public final class EventLoop {
    /** Reading this much JSON takes about a millisecond. */
    private static final int LIGHT_BYTES = 256 << 10;

    private EventLoop() {}

    /** A future whose callbacks run on the caller's event loop, and that fails with the real cause. */
    public static <T> Future<T> resume(CompletionStage<T> stage) {
        Context context = Vertx.currentContext();
        Future<T> future =
                context == null ? Future.fromCompletionStage(stage) : Future.fromCompletionStage(stage, context);
        return future.recover(
                e -> failedFuture(e instanceof CompletionException && e.getCause() != null ? e.getCause() : e));
    }

    /** Fails with a {@link TimeoutException} after that time. Vert.x's own time-out leaves the event loop if the future has none. */
    @Internal
    public static <T> Future<T> within(Duration time, Future<T> future) {
        return resume(future.toCompletionStage()).timeout(time);
    }

    public static <T> Future<T> offload(Callable<T> work) {
        return requireNonNull(Vertx.currentContext()).executeBlocking(work, false);
    }

    /** Starts the step afresh on this event loop, so that a long series of them builds no deep stack and holds up no request. */
    public static void later(Runnable step) {
        Steps.add(requireNonNull(ContextInternal.current()), step);
    }

    /** Whether reading the body would hold up an event loop. */
    public static boolean isHeavy(Buffer body) {
        return body.length() > LIGHT_BYTES;
    }

    /** Runs work whose cost follows the size of a body: at once if that is small, or else on a worker. */
    public static <T> Future<T> process(Buffer body, Supplier<T> work) {
        return isHeavy(body) ? offload(work::get) : attempt(() -> succeededFuture(work.get()));
    }

    /** The elements of all those lists, in order; or the first failure. */
    public static <T> Future<List<T>> concatenated(List<Future<List<T>>> lists) {
        return Future.all(lists)
                .map(done ->
                        lists.stream().flatMap(list -> list.result().stream()).toList());
    }

    /** Turns an exception thrown at once into a failed future. */
    public static <T> Future<T> attempt(Supplier<Future<T>> work) {
        try {
            return work.get();
        } catch (RuntimeException e) {
            return failedFuture(e);
        }
    }
}
