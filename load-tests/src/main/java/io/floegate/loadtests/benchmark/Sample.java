package io.floegate.loadtests.benchmark;

import io.floegate.loadtests.harness.Child;
import java.time.Duration;
import java.util.List;

/** Requests that were answered, the time that they took, and the CPU time that the proxy spent on them. */
record Sample(long requests, Duration elapsed, Duration cpu) {
    static final Sample NONE = new Sample(0, Duration.ZERO, Duration.ZERO);

    static Duration cpuOf(List<Child> servers) {
        return servers.stream().map(Child::cpuTime).reduce(Duration.ZERO, Duration::plus);
    }

    /** Work that a server put off, such as indexing, counts for it, and must not slow the next contender. */
    static void awaitQuiet(List<Child> servers) throws InterruptedException {
        for (int looks = 0; looks < 25; looks++) {
            Duration before = cpuOf(servers);
            Thread.sleep(200);
            if (cpuOf(servers).minus(before).toMillis() <= 40) {
                return;
            }
        }
    }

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
