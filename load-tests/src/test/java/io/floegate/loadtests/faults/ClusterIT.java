package io.floegate.loadtests.faults;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.floegate.loadtests.harness.Product;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The tests share the brokers, and each has gateways and a realm of its own. */
@Tag("programs")
class ClusterIT {
    private static Kafka kafka;

    @BeforeAll
    static void startKafka() throws Exception {
        kafka = new Kafka(Product.newDirectory("kafka"), Product.jar(), Faults.SESSION);
    }

    @AfterAll
    static void stopKafka() throws IOException {
        kafka.close();
    }

    @Test
    void everyPromiseHoldsThroughEveryFault() throws Exception {
        Report report = run("--seed", "1");

        assertThat(report.findings()).allMatch(Finding::holds);
        assertThat(report.window()).isZero();
        assertThat(report.episodes()).extracting(Fault.Episode::fault).contains(Fault.values());
    }

    @Test
    void withoutTheFreshnessRuleTheCheckerFails() throws Exception {
        Report report = run("--without", "freshness", "--only", "cut-node,cut-node");

        assertThat(report.passed()).isFalse();
        assertThat(report.findings().get(0).violations()).anyMatch(text -> text.endsWith("allowed after its revoke"));
        assertThat(report.window()).isPositive();
    }

    @Test
    void aRollingRestartFailsNoRequest() throws Exception {
        try (var upstream = new Upstream(1);
                var gateways = new Gateways(
                        Product.newDirectory("rolling"),
                        Product.jar().toString(),
                        kafka,
                        upstream.url(),
                        "shutdown-delay: 3s\n");
                var balancer = new Balancer(gateways)) {
            var caller = new Caller(gateways);
            var workload = new Workload(caller, 1, balancer::choose);
            try (workload) {
                for (int node = 0; node < Gateways.NODES; node++) {
                    awaitWork(caller, node);
                }
                for (int node = 0; node < Gateways.NODES; node++) {
                    restart(gateways, balancer, caller, node);
                }
            }

            List<Call> calls = caller.history();
            System.out.println("Requests through the rolling restart: " + calls.size());
            assertThat(calls).filteredOn(call -> !call.answered()).isEmpty();
            assertThat(calls).extracting(Call::kind).contains(Call.Kind.values());
            Evidence evidence = Evidence.gather(caller, upstream, gateways, kafka);
            assertThat(Finding.all(evidence)).allMatch(Finding::holds);
            assertThat(evidence.calls(Call.Kind.READ))
                    .filteredOn(read -> !evidence.log().decidedOn.containsKey(read.decision()))
                    .isEmpty();
            assertThat(evidence.log().outcomes.keySet())
                    .containsAll(evidence.log().allowedCommits.values());
        }
    }

    private static void restart(Gateways gateways, Balancer balancer, Caller caller, int node) throws IOException {
        gateways.process(node).terminate();
        assertThat(balancer.uses(node)).isFalse();
        gateways.process(node).startAgain();
        awaitWork(caller, node);
    }

    private static void awaitWork(Caller caller, int node) {
        long back = System.nanoTime();
        await().atMost(Duration.ofMinutes(2))
                .until(() -> caller.history().stream()
                        .anyMatch(call -> call.node() == node && call.began() > back && call.succeeded()));
    }

    private static Report run(String... options) throws Exception {
        FaultRun run = Faults.parse(
                Stream.concat(Stream.of("--minutes", "0"), Stream.of(options)).toArray(String[]::new));
        Report report = run.run(Product.newDirectory("faults"), Product.jar(), kafka, System.out);
        report.print(System.out);
        return report;
    }
}
