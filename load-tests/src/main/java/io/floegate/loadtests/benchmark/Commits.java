package io.floegate.loadtests.benchmark;

import io.floegate.loadtests.harness.Child;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** Clients that each commit to tables of their own, one commit at a time. As an engine's, a commit asserts the table's UUID. */
final class Commits implements Contender {
    private static final int CLIENTS = 4;

    record Table(Fetch at, String uuid) {}

    private final String name;
    private final String url;
    private final List<Table> tables;
    private final List<Child> servers;
    private final AtomicLong sent = new AtomicLong();

    /** @param tables a multiple of four, so that no two clients meet on one */
    Commits(String name, String url, List<Table> tables, Child... servers) {
        this.name = name;
        this.url = url;
        this.tables = tables;
        this.servers = List.of(servers);
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Sample run(int seconds) throws IOException, InterruptedException {
        long before = sent.get();
        Duration cpu = Sample.cpuOf(servers);
        long start = System.nanoTime();
        Paced.inParallel(CLIENTS, client -> {
            for (int number = client;
                    System.nanoTime() - start < TimeUnit.SECONDS.toNanos(seconds);
                    number += CLIENTS) {
                commit(number);
            }
        });
        Duration elapsed = Duration.ofNanos(System.nanoTime() - start);
        Sample.awaitQuiet(servers);
        return new Sample(sent.get() - before, elapsed, Sample.cpuOf(servers).minus(cpu));
    }

    @Override
    public void pace(int perSecond, int seconds, Latencies into) throws IOException, InterruptedException {
        Paced.run(perSecond, seconds, CLIENTS, this::commit, into);
    }

    private void commit(int number) throws IOException {
        Table table = tables.get(number % tables.size());
        table.at().post(url, """
                {"requirements": [{"type": "assert-table-uuid", "uuid": "%s"}],
                 "updates": [{"action": "set-properties", "updates": {"run": "%s", "write.metadata.previous-versions-max": "5"}}]}
                """.formatted(table.uuid(), name + sent.incrementAndGet()));
    }
}
