package io.floegate.loadtests.benchmark;

import java.io.IOException;

/** One side of a race. Any failed request fails the run, since errors are cheap and would flatter the result. */
interface Contender {
    String name();

    /** As fast as it answers. */
    Sample run(int seconds) throws IOException, InterruptedException;

    /** At a fixed rate. */
    void pace(int perSecond, int seconds, Latencies into) throws IOException, InterruptedException;
}
