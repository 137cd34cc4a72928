package io.floegate.loadtests.benchmark;

import java.time.Duration;

/** Requests that were answered, the time that they took, and the CPU time that the proxy spent on them. */
record Sample(long requests, Duration elapsed, Duration cpu) {
    static final Sample NONE = new Sample(0, Duration.ZERO, Duration.ZERO);

    Sample plus(Sample other) {
        return new Sample(requests + other.requests, elapsed.plus(other.elapsed), cpu.plus(other.cpu));
    }

    double perSecond() {
        return requests * 1e9 / elapsed.toNanos();
    }

    double cpuMicrosEach() {
        return cpu.toNanos() / 1e3 / requests;
    }
}
