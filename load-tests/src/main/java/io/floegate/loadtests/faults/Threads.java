package io.floegate.loadtests.faults;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Threads that never keep the JVM up. */
final class Threads {
    private Threads() {}

    static Thread start(String name, Runnable work) {
        Thread thread = daemon(name, work);
        thread.start();
        return thread;
    }

    static ExecutorService pool(String name) {
        return Executors.newCachedThreadPool(work -> daemon(name, work));
    }

    private static Thread daemon(String name, Runnable work) {
        var thread = new Thread(work, name);
        thread.setDaemon(true);
        return thread;
    }
}
