package io.floegate.gateway.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxyUtil;
import ch.qos.logback.core.read.ListAppender;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.Outcome;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.kafka.Topic;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

/** Whole nodes: two of one realm, stopping, and what they give away. */
class NodeTest {
    @Test
    void aGrantWorksAtOnceAndARevokeIsFinalOnEveryNode() {
        try (Rig rig = Rig.start(settings -> settings.node().put("max-staleness", "100ms"))) {
            Client root = rig.root().catalog();
            ObjectPath orders = Lake.table(root, Lake.namespace(root, "sales"), "orders");
            User bob = rig.user("bob");
            List<Client> nodes = List.of(
                    bob.catalog(),
                    Client.to(rig.addNode().url()).bearing(bob.token()).under("/v1/prod"));

            for (int round = 0; round < 10; round++) {
                Grant grant = rig.allow(bob, Privilege.TABLE_READ_DATA, orders);
                nodes.forEach(node -> node.get(Lake.url(orders)).expect(200));
                rig.emit(new AccessEvent.Revoked(grant));
                assertThat(nodes)
                        .extracting(node -> node.get(Lake.url(orders)).status())
                        .containsOnly(404);
            }
        }
    }

    @Test
    void stoppingFinishesACommitInFlightAndRecordsItsOutcome() {
        try (Rig rig = Rig.start(settings -> {})) {
            Client root = rig.root().catalog();
            ObjectPath orders = Lake.table(root, Lake.namespace(root, "sales"), "orders");
            var release = new CompletableFuture<Boolean>();
            rig.tap()
                    .on(
                            "POST .*/orders",
                            request -> release.thenApply(go -> rig.tap().pass(request))
                                    .join());
            var commit =
                    CompletableFuture.supplyAsync(() -> root.post(Lake.url(orders), Lake.commit(Lake.SET_PROPERTY)));
            await().until(() -> !rig.tap().seen("POST .*/orders").isEmpty());

            var stopped = CompletableFuture.runAsync(rig.gateway()::close);
            await().untilAsserted(() ->
                    assertThatThrownBy(() -> rig.anonymous().get("/healthz")).isInstanceOf(UncheckedIOException.class));
            release.complete(true);
            stopped.join();

            assertThat(rig.outcomeOf(commit.join().expect(200)).outcome()).isEqualTo(Outcome.COMMITTED);
        }
    }

    @Test
    void duringTheShutdownDelayANodeIsUnreadyButServesAndSendsItsClientsElsewhere() throws InterruptedException {
        try (Rig rig = Rig.start(settings -> settings.node().put("shutdown-delay", "10m"))) {
            Client root = rig.root().catalog();
            var stopping = new Thread(rig.gateway()::close);
            stopping.start();
            try {
                await().until(() -> rig.anonymous().get("/readyz").status() == 503);

                assertThat(rig.anonymous().get("/metrics").text()).contains("floegate_ready 0");
                rig.anonymous().get("/healthz").expect(200);
                assertThat(root.get("/namespaces").expect(200).header("Connection"))
                        .isEqualTo("close");
            } finally {
                stopping.interrupt();
                stopping.join();
            }
        }
    }

    @Test
    void noSecretReachesATopicALogLineAnErrorOrAMetric() {
        var lines = new ListAppender<ILoggingEvent>();
        var logger = (ch.qos.logback.classic.Logger) LoggerFactory.getLogger("io.floegate");
        lines.start();
        logger.addAppender(lines);
        logger.setLevel(Level.TRACE);
        var said = new StringBuilder();
        try (Rig rig = Rig.start(settings -> settings.catalog()
                .putAll(Map.of(
                        "auth",
                        Map.of("type", "bearer", "token", "upstream-MARKER"),
                        "headers",
                        Map.of("X-Key", "header-MARKER"))))) {
            User root = rig.root();
            User bob = rig.user("bob");
            ObjectPath sales = Lake.namespace(root.catalog(), "sales");
            root.catalog()
                    .post(
                            Lake.url(sales) + "/tables",
                            "{'name':'t','schema':" + Lake.SCHEMA + ",'properties':{'password':'MARKER'}}")
                    .expect(200);
            String created = root.http()
                    .post("/api/management/v1/principals", "{'principal':{'name':'fresh'}}")
                    .expect(201)
                    .json()
                    .at("/credentials/clientSecret")
                    .asText();
            rig.tap()
                    .on(
                            "GET .*/views",
                            request -> Answer.error(
                                    500,
                                    "Oops",
                                    request.headers().get("Authorization")
                                            + request.headers().get("X-Key")));
            rig.tap().on("DELETE .*", request -> null);
            Stream.of(
                            bob.catalog()
                                    .post(
                                            Lake.url(sales) + "/tables/t",
                                            Lake.commit("{'action':'set-properties','updates':{'password':'MARKER'}}")),
                            root.catalog().post("/namespaces", "{'namespace':MARKER}"),
                            root.catalog().get(Lake.url(sales) + "/views"),
                            root.catalog().delete(Lake.url(sales) + "/tables/t"),
                            rig.anonymous().bearing("MARKER").get("/v1/config"),
                            rig.anonymous()
                                    .form(
                                            "/v1/oauth/tokens",
                                            "grant_type",
                                            "client_credentials",
                                            "client_id",
                                            "MARKER",
                                            "client_secret",
                                            "MARKER"),
                            root.http().get("/api/management/v1/principals"),
                            rig.anonymous().get("/metrics"))
                    .forEach(said::append);
            rig.gateway().close();
            said.append(everythingInKafka(rig.log()));
            List.copyOf(lines.list)
                    .forEach(line -> said.append(line.getFormattedMessage())
                            .append(ThrowableProxyUtil.asString(line.getThrowableProxy())));

            assertThat(said.toString())
                    .contains(
                            "floegate_decisions_total",
                            "floegate_requests_seconds_bucket",
                            "login-failed",
                            "principal-created",
                            "attempted",
                            "answered 401")
                    .doesNotContain("MARKER", created, root.token(), bob.token());
        } finally {
            logger.detachAppender(lines);
            logger.setLevel(null);
        }
    }

    private static String everythingInKafka(LogSettings log) {
        try (var kafka = new KafkaConsumer<>(
                Map.<String, Object>of("bootstrap.servers", log.bootstrapServers()),
                new StringDeserializer(),
                new StringDeserializer())) {
            List<TopicPartition> all = Stream.of(Topic.values())
                    .flatMap(topic -> kafka.partitionsFor(log.nameOf(topic)).stream())
                    .map(partition -> new TopicPartition(partition.topic(), partition.partition()))
                    .toList();
            kafka.assign(all);
            kafka.seekToBeginning(all);
            var ends = kafka.endOffsets(all);
            var text = new StringBuilder();
            while (all.stream().anyMatch(partition -> kafka.position(partition) < ends.get(partition))) {
                kafka.poll(Duration.ofMillis(100))
                        .forEach(record -> text.append(record.key()).append(record.value()));
            }
            return text.toString();
        }
    }
}
