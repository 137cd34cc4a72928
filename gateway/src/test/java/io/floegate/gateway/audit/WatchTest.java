package io.floegate.gateway.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.event.ActivityEvent;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.Tap;
import io.floegate.gateway.harness.User;
import io.floegate.gateway.server.Gateway;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** What a node finds by itself: lost outcomes, and things to raise an alert about. */
class WatchTest {
    private static final String SNAPSHOT = Lake.addSnapshot(1).replace("file:/", "s3://lake/");

    private static Rig rig;
    private static Tap webhook;
    private static Gateway second;

    private final User root = rig.root();
    private final ObjectPath sales = Lake.namespace(root.catalog(), "sales");
    private final ObjectPath orders = Lake.table(root.catalog(), sales, "orders");

    @BeforeAll
    static void start() {
        webhook = new Tap(URI.create("http://127.0.0.1:1"));
        webhook.on(".*", request -> Answer.of(200, "{}"));
        rig = Rig.start(settings -> {
            Rig.placeOnS3(settings);
            settings.catalog().put("environment", "prod");
            settings.node()
                    .put(
                            "alerts",
                            Map.of(
                                    "webhook",
                                    webhook.uri() + "/hook",
                                    "ddl-per-minute",
                                    "12",
                                    "denials-per-minute",
                                    "5"));
        });
        second = rig.addNode();
        Stream.of(rig.url(), second.url())
                .forEach(node -> Client.to(node)
                        .bearing(rig.root().token())
                        .get("/api/floegate/v1/alerts")
                        .expect(200));
    }

    @AfterAll
    static void stop() {
        rig.close();
        webhook.close();
    }

    @AfterEach
    void resetTap() {
        rig.tap().reset();
    }

    private List<String> outcomes(ObjectPath table, String kind) {
        return root.http()
                .get(AuditApi.MOUNT + "/log?kind=%s&object=%s".formatted(kind, table))
                .expect(200)
                .json()
                .get("events")
                .valueStream()
                .map(event -> event.get("outcome").asText() + (event.has("settled") ? " settled" : ""))
                .toList();
    }

    private void loseAnswer(ObjectPath table, boolean applied, String... updates) {
        rig.tap().on("POST .*", request -> {
            if (applied) {
                rig.tap().pass(request).expect(200);
            }
            return null;
        });
        root.catalog().post(Lake.url(table), Lake.commit(updates)).expect(502);
        rig.tap().reset();
    }

    private List<JsonNode> alertsAbout(String text) {
        return root.http()
                .get("/api/floegate/v1/alerts")
                .expect(200)
                .json()
                .get("alerts")
                .valueStream()
                .filter(alert -> alert.toString().contains(text))
                .toList();
    }

    @Test
    void aLostOutcomeIsSettledOnlyWhereTheUpstreamShowsThatVeryAttempt() {
        List<ObjectPath> others = Stream.of("lost", "retried", "unmarked")
                .map(name -> Lake.table(root.catalog(), sales, name))
                .toList();
        loseAnswer(orders, true, SNAPSHOT);
        loseAnswer(others.get(0), false, SNAPSHOT);
        loseAnswer(others.get(1), false, SNAPSHOT);
        root.catalog().post(Lake.url(others.get(1)), Lake.commit(SNAPSHOT)).expect(200);
        loseAnswer(others.get(2), true, Lake.SET_PROPERTY);
        assertThat(outcomes(others.get(2), "commit")).containsExactly("unknown");

        rig.clock().skip(Duration.ofMinutes(4));

        await().untilAsserted(() -> assertThat(outcomes(orders, "commit")).containsExactly("committed settled"));
        await().untilAsserted(() -> assertThat(rig.activity())
                .filteredOn(event -> event instanceof ActivityEvent.Concluded end && end.settled())
                .extracting(event -> ((ActivityEvent.Concluded) event).decision())
                .map(Id::value)
                .matches(ids -> Set.copyOf(ids).size() == 4));
        assertThat(others.stream().flatMap(table -> outcomes(table, "commit").stream()))
                .containsExactly("unknown", "unknown", "committed", "unknown");
    }

    @Test
    void eachKindOfAlertIsRaisedOnceInTheRealmAndReachesTheWebhookAndTheMetrics() {
        User job = rig.user("job");
        rig.allow(job, Privilege.CATALOG_MANAGE_METADATA, sales);
        rig.clock().skip(Duration.ofSeconds(61 - rig.clock().instant().getEpochSecond() % 60));
        IntStream.range(0, 6)
                .forEach(i -> job.catalog()
                        .with("X-Floegate-Environment", "dev")
                        .get(Lake.url(orders))
                        .expect(403));
        job.catalog()
                .post(
                        Lake.collection(orders),
                        "{'name':'t','schema':%s,'location':'s3://elsewhere/t'}".formatted(Lake.SCHEMA))
                .expect(403);
        IntStream.range(0, 11).forEach(i -> Lake.table(job.catalog(), sales, "t" + i));
        assertThat(alertsAbout(job.name())).noneMatch(alert -> alert.toString().contains("ddl-burst"));
        Lake.table(job.catalog(), sales, "last");

        List<String> kinds = List.of("across-environments", "denial-burst", "outside-locations", "ddl-burst");
        assertThat(alertsAbout(job.name()).stream()
                        .map(alert -> alert.get("kind").asText()))
                .containsExactlyInAnyOrderElementsOf(kinds);
        assertThat(Cli.as(root).run("alerts --limit 1").err()).contains("was cut");
        Client.to(second.url())
                .bearing(root.token())
                .get("/api/floegate/v1/alerts")
                .expect(200);
        await().untilAsserted(() -> assertThat(webhook.seen("POST /hook").stream()
                        .map(Tap.Seen::json)
                        .filter(alert -> alert.path("principal").asText().equals(job.name()))
                        .map(alert -> alert.get("kind").asText()))
                .containsExactlyInAnyOrderElementsOf(kinds));
        assertThat(rig.anonymous().get("/metrics").text()
                        + Client.to(second.url()).get("/metrics").text())
                .contains("floegate_alerts_total{kind=\"ddl-burst\"} 1");
    }

    @Test
    void aChangeBehindTheGatewaysBackIsFoundAndOneThroughAnotherNodeIsNot() {
        ObjectPath honest = Lake.table(root.catalog(), sales, "honest");
        ObjectPath dropped = Lake.table(root.catalog(), sales, "dropped");
        Client.to(second.url())
                .bearing(root.token())
                .post("/v1/prod" + Lake.url(honest), Lake.commit(Lake.SET_PROPERTY))
                .expect(200);
        root.catalog().get(Lake.url(honest)).expect(200);
        rig.direct().post(Lake.url(orders), Lake.commit(Lake.SET_PROPERTY)).expect(200);
        rig.direct().delete(Lake.url(dropped)).expect(204);
        root.catalog().get(Lake.url(orders)).expect(200);
        root.catalog().get(Lake.url(dropped)).expect(404);

        await().untilAsserted(() -> assertThat(alertsAbout(sales + ".").stream()
                        .map(alert -> alert.get("message").asText()))
                .containsExactly(
                        orders + " was changed behind the gateway's back",
                        dropped + " was dropped or renamed behind the gateway's back"));
        assertThat(outcomes(sales, "outside")).hasSize(2);
    }
}
