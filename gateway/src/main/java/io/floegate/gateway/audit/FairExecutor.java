package io.floegate.gateway.audit;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.model.Id;
import io.floegate.gateway.http.Outage;
import java.util.ArrayDeque;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** One thread, on which principals take turns, so that none waits behind all the work of another. Thread-safe. */
final class FairExecutor {
    static final int WAITING_FOR_EACH = 16;
    private static final int WAITING = 256;

    private final Map<Id, Queue<Runnable>> waiting = new LinkedHashMap<>();
    private final ThreadPoolExecutor thread;

    FairExecutor(String threadName) {
        // Its queue holds one ticket for each waiting task. The thread ends when it is idle, so there is nothing to
        // close.
        thread = new ThreadPoolExecutor(1, 1, 10, TimeUnit.MINUTES, new LinkedBlockingQueue<>(), task -> {
            var made = new Thread(task, threadName);
            made.setDaemon(true);
            return made;
        });
        thread.allowCoreThreadTimeOut(true);
    }

    Executor of(Id principal) {
        return task -> add(principal, task);
    }

    private synchronized void add(Id principal, Runnable task) {
        Queue<Runnable> own = waiting.getOrDefault(principal, new ArrayDeque<>());
        if (own.size() >= WAITING_FOR_EACH || thread.getQueue().size() >= WAITING) {
            throw Outage.unavailable("Too many audit queries are waiting", null);
        }
        own.add(task);
        waiting.putIfAbsent(principal, own);
        thread.execute(() -> next().run());
    }

    private synchronized Runnable next() {
        Id first = waiting.keySet().iterator().next();
        Queue<Runnable> own = requireNonNull(waiting.remove(first));
        Runnable task = own.remove();
        if (!own.isEmpty()) {
            waiting.put(first, own);
        }
        return task;
    }
}
