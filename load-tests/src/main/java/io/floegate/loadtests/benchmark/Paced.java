package io.floegate.loadtests.benchmark;

import java.io.IOException;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** Sends requests at a fixed rate. Each is timed from when it was due, so that a stall counts for all who waited behind it. */
final class Paced {
    interface Request {
        void send(int number) throws IOException, InterruptedException;
    }

    private Paced() {}

    /** A request's number modulo the number of clients tells its client, which sends one at a time. */
    static void run(int perSecond, int seconds, int clients, Request request, Latencies into)
            throws IOException, InterruptedException {
        long start = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(50);
        inParallel(clients, client -> {
            for (int number = client; number < perSecond * seconds; number += clients) {
                long due = start + TimeUnit.SECONDS.toNanos(number) / perSecond;
                for (long left = due - System.nanoTime(); left > 0; left = due - System.nanoTime()) {
                    LockSupport.parkNanos(left);
                }
                request.send(number);
                into.add(System.nanoTime() - due);
            }
        });
    }

    static void inParallel(int clients, Request work) throws IOException, InterruptedException {
        ExecutorService pool = Executors.newFixedThreadPool(clients);
        try {
            for (Future<Integer> done : pool.invokeAll(IntStream.range(0, clients)
                    .<Callable<Integer>>mapToObj(client -> () -> {
                        work.send(client);
                        return client;
                    })
                    .toList())) {
                done.get();
            }
        } catch (ExecutionException e) {
            throw new IOException("A client failed: " + e.getCause(), e);
        } finally {
            pool.shutdownNow();
        }
    }
}
