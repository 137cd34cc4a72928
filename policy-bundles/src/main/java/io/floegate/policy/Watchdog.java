package io.floegate.policy;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Interrupts work that uses too much CPU time, which a pause or a busy machine does not add to. The working thread reads
 * no clock: a timer looks at it ten times a second while there is work. It watches one thread at a time.
 */
final class Watchdog {
    private static final ThreadMXBean THREADS = ManagementFactory.getThreadMXBean();
    private static final Executor SOON = CompletableFuture.delayedExecutor(100, MILLISECONDS, Runnable::run);

    private @Nullable Thread worker;
    private long allowedNanos;
    private boolean seen;
    private long firstSeenAt;
    private boolean timerSet;
    private boolean fired;

    synchronized void begin(Duration allowed) {
        worker = Thread.currentThread();
        allowedNanos = allowed.toNanos();
        seen = false;
        fired = false;
        if (!timerSet) {
            timerSet = true;
            SOON.execute(this::look);
        }
    }

    /** After this no interrupt comes, and none of the watchdog's is left on the thread. */
    synchronized void end() {
        worker = null;
        if (fired) {
            Thread.interrupted();
        }
    }

    /** Whether the latest work was interrupted. */
    synchronized boolean fired() {
        return fired;
    }

    private synchronized void look() {
        timerSet = worker != null;
        if (worker == null) {
            return;
        }
        long used = cpuTimeOf(worker);
        if (!seen) {
            seen = true;
            firstSeenAt = used;
        } else if (used - firstSeenAt > allowedNanos) {
            fired = true;
            worker.interrupt();
        }
        SOON.execute(this::look);
    }

    /** A JVM that cannot tell must still cut off. */
    private static long cpuTimeOf(Thread thread) {
        return THREADS.isThreadCpuTimeSupported() && THREADS.isThreadCpuTimeEnabled()
                ? THREADS.getThreadCpuTime(thread.getId())
                : System.nanoTime();
    }
}
