package io.floegate.gateway.audit.replay;

import io.floegate.eventlog.Internal;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Runs one producer's tasks in order on a second thread. The producer is never more than a batch ahead, and gets a task's failure. */
@Internal
public final class OrderedWorker implements Executor, AutoCloseable {
    private static final int BATCH = 256;

    private final ExecutorService worker;
    private List<Runnable> batch = new ArrayList<>();
    private CompletableFuture<Void> running = CompletableFuture.completedFuture(null);

    public OrderedWorker(String threadName) {
        worker = Executors.newSingleThreadExecutor(work -> new Thread(work, threadName));
    }

    @Override
    public void execute(Runnable task) {
        batch.add(task);
        if (batch.size() == BATCH) {
            pass();
        }
    }

    /** Returns when every task has run. */
    public void finish() {
        pass();
        awaitRunning();
    }

    @Override
    public void close() {
        worker.shutdown();
    }

    private void pass() {
        awaitRunning();
        List<Runnable> full = batch;
        batch = new ArrayList<>();
        running = CompletableFuture.runAsync(() -> full.forEach(Runnable::run), worker);
    }

    private void awaitRunning() {
        try {
            running.join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
