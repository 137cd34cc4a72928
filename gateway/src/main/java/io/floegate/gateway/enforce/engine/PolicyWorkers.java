package io.floegate.gateway.enforce.engine;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Id;
import io.floegate.gateway.http.Outage;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * The threads for evaluations that may be slow. A principal gets only some of them, so that its evaluations wait behind
 * each other and not in front of another's. Thread-safe.
 */
@Internal
public final class PolicyWorkers {
    private static final int WAITING_FOR_EACH = 4096;

    private final int threadsForEach;
    private final ThreadPoolExecutor threads;
    private final Map<Id, Lane> lanes = new HashMap<>();

    private static final class Lane {
        final Queue<Runnable> waiting = new ArrayDeque<>(0);
        int running;
    }

    public PolicyWorkers(int processors) {
        threadsForEach = Math.max(1, processors / 2);
        int all = 4 * threadsForEach;
        // They end when they are idle, so there is nothing to close.
        threads = new ThreadPoolExecutor(all, all, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(), task -> {
            var made = new Thread(task, "floegate-policy");
            made.setDaemon(true);
            return made;
        });
        threads.allowCoreThreadTimeOut(true);
    }

    /** Throws a 429 if too much of the principal's work is waiting. */
    public <T> CompletableFuture<T> submit(Id principal, Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, task -> add(principal, task));
    }

    private synchronized void add(Id principal, Runnable task) {
        Lane lane = lanes.computeIfAbsent(principal, unused -> new Lane());
        if (lane.running < threadsForEach) {
            lane.running++;
            start(principal, lane, task);
        } else if (lane.waiting.size() < WAITING_FOR_EACH) {
            lane.waiting.add(task);
        } else {
            throw Outage.tooMany("Too many of this caller's requests are waiting for the policy");
        }
    }

    private void start(Id principal, Lane lane, Runnable task) {
        threads.execute(() -> {
            try {
                task.run();
            } finally {
                leave(principal, lane);
            }
        });
    }

    /** The next one goes to the end of the threads' queue, so principals take turns. */
    private synchronized void leave(Id principal, Lane lane) {
        Runnable next = lane.waiting.poll();
        if (next != null) {
            start(principal, lane, next);
        } else if (--lane.running == 0) {
            lanes.remove(principal);
        }
    }
}
