package io.floegate.gateway.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.floegate.eventlog.broker.EmbeddedBroker;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.TestKafka;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** If it cannot be recorded, it does not happen. */
class KafkaOutageTest {
    @Test
    void withKafkaStoppedACommitIsA503ThatTheUpstreamNeverSeesAndTheNodeRecovers() {
        Path data = TestKafka.newDirectory("own-kafka");
        EmbeddedBroker broker = EmbeddedBroker.start(data, 0);
        Map<String, String> kafka = Map.of("bootstrap-servers", broker.bootstrapServers());
        try (Rig strict = Rig.start(settings -> settings.node().put("kafka", kafka));
                Rig lenient = Rig.start(settings ->
                        settings.node().putAll(Map.of("kafka", kafka, "serve-reads-without-kafka", "true")))) {
            Client root = strict.root().catalog();
            Client lenientRoot = lenient.root().catalog();
            String orders = Lake.url(Lake.table(root, Lake.namespace(root, "sales"), "orders"));
            String others = Lake.url(Lake.table(lenientRoot, Lake.namespace(lenientRoot, "sales"), "orders"));

            Cli admin = Cli.as(strict.root());
            String token = lenient.root().token();

            broker.close();
            strict.tap().forget();
            List<Answer> refused = Stream.<Supplier<Answer>>of(
                            () -> root.post(orders, Lake.commit(Lake.SET_PROPERTY)),
                            () -> root.get(orders),
                            () -> lenientRoot.post(others, Lake.commit(Lake.SET_PROPERTY)),
                            () -> strict.anonymous().get("/readyz"))
                    .map(request -> CompletableFuture.supplyAsync(request, work -> new Thread(work).start()))
                    .toList()
                    .stream()
                    .map(CompletableFuture::join)
                    .toList();

            assertThat(refused).extracting(Answer::status).containsOnly(503);
            assertThat(refused.get(0).header("Retry-After")).isNotNull();
            assertThat(refused.get(0).message()).contains("event log");
            assertThat(strict.tap().seen()).isEmpty();
            assertThat(lenient.tap().seen("POST .*/orders")).isEmpty();
            strict.anonymous().get("/healthz").expect(200);
            lenientRoot.get(others).expect(200);
            lenient.clock().skip(Duration.ofMinutes(30));
            assertThat(secondsOfRenewed(lenient.anonymous(), token))
                    .as("it may have been signed out meanwhile")
                    .isLessThanOrEqualTo(1801);
            assertThat(secondsOfRenewed(
                            lenient.anonymous(), token, "client_id", "root", "client_secret", Rig.ROOT_SECRET))
                    .isGreaterThan(3500);
            Cli.Result doctor = admin.run("doctor");
            assertThat(doctor.status()).isOne();
            assertThat(doctor.out()).contains("event log", "Kafka");

            broker = EmbeddedBroker.start(data, broker.port());
            await().atMost(Duration.ofSeconds(60))
                    .untilAsserted(() ->
                            root.post(orders, Lake.commit(Lake.SET_PROPERTY)).expect(200));
        } finally {
            broker.close();
        }
    }

    private static int secondsOfRenewed(Client node, String token, String... more) {
        String[] fields = Stream.concat(
                        Stream.of(
                                "grant_type",
                                "urn:ietf:params:oauth:grant-type:token-exchange",
                                "subject_token",
                                token),
                        Stream.of(more))
                .toArray(String[]::new);
        return node.form("/v1/oauth/tokens", fields)
                .expect(200)
                .json()
                .get("expires_in")
                .asInt();
    }
}
