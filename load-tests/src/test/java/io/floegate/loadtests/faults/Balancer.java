package io.floegate.loadtests.faults;

import io.floegate.loadtests.harness.Api;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/** Chooses among the nodes whose last probe of /readyz succeeded, as a load balancer does. It never tries a request again. */
final class Balancer implements AutoCloseable {
    private static final Duration PROBE_EVERY = Duration.ofMillis(250);

    private final Set<Integer> ready = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService probes = Executors.newScheduledThreadPool(Gateways.NODES);

    Balancer(Gateways gateways) {
        for (int each = 0; each < Gateways.NODES; each++) {
            int node = each;
            ready.add(node);
            var unused = probes.scheduleWithFixedDelay(
                    () -> probe(gateways.api(node), node), 0, PROBE_EVERY.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    /** It waits for a slow answer: on a busy machine, that says nothing about the node. */
    private void probe(Api api, int node) {
        try {
            if (api.statusOf("/readyz") == 200) {
                ready.add(node);
            } else {
                ready.remove(node);
            }
        } catch (UncheckedIOException notListening) {
            ready.remove(node);
        }
    }

    /** With none ready it tries all, as balancers do. */
    int choose(Random random) {
        List<Integer> nodes = List.copyOf(ready);
        return nodes.isEmpty() ? random.nextInt(Gateways.NODES) : nodes.get(random.nextInt(nodes.size()));
    }

    boolean uses(int node) {
        return ready.contains(node);
    }

    @Override
    public void close() {
        probes.shutdownNow();
    }
}
