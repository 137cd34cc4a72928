package io.floegate.loadtests.benchmark;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** How long each request took. Thread-safe. */
final class Latencies {
    private final List<Long> nanos = new ArrayList<>();

    synchronized void add(long took) {
        nanos.add(took);
    }

    synchronized int count() {
        return nanos.size();
    }

    synchronized double millisAt(double percentile) {
        Collections.sort(nanos);
        return nanos.get((int) ((nanos.size() - 1) * percentile / 100)) / 1e6;
    }
}
