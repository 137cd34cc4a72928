package io.floegate.gateway.cli.node;

import io.floegate.eventlog.Internal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CountDownLatch;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** Keeps the process up until it is told to stop, then closes what it runs, last first. */
@Internal
public final class ShutdownSequence implements AutoCloseable {
    private final Deque<Runnable> closers = new ArrayDeque<>();
    private final CountDownLatch closed = new CountDownLatch(1);

    public ShutdownSequence() {
        Runtime.getRuntime().addShutdownHook(new Thread(this::close, "floegate-shutdown"));
    }

    /** A signal that comes during the start waits for it, so that what was started is closed. */
    public synchronized <T> T start(Supplier<T> starter, Consumer<T> closer) {
        T started = starter.get();
        closers.push(() -> closer.accept(started));
        return started;
    }

    public void awaitSignal() throws InterruptedException {
        closed.await();
    }

    @Override
    public synchronized void close() {
        try {
            while (!closers.isEmpty()) {
                closers.pop().run();
            }
        } finally {
            closed.countDown();
        }
    }
}
