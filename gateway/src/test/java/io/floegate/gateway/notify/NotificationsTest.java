package io.floegate.gateway.notify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.kafka.Clients;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.audit.AuditApi;
import io.floegate.gateway.config.ConfigFile;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Hook;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.Tap;
import io.floegate.gateway.harness.User;
import io.floegate.gateway.server.Gateway;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class NotificationsTest {
    private static final String SECRET = "a-signing-secret-MARKER";
    private static final String TOPIC = Rig.unique("siem");
    private static final Hook JSON = new Hook();
    private static final Hook SLACK = new Hook();
    private static final Hook TEAMS = new Hook();
    private static final Hook SIEM = new Hook();
    private static Rig rig;
    private static ObjectPath orders;

    private final Cli root = Cli.as(rig.root());

    @BeforeAll
    static void start() {
        Map<String, Object> signed = JSON.settings("json");
        signed.put("secret", SECRET);
        Map<String, Object> requests = TEAMS.settings("Teams");
        requests.put("events", List.of("request-filed"));
        rig = Rig.start(settings -> settings.node()
                .putAll(Map.of(
                        "tokens", Map.of("lifetime", "30d"),
                        "alerts", Map.of("denials-per-minute", "3"),
                        "notifications",
                                List.of(
                                        signed,
                                        SLACK.settings("slack"),
                                        requests,
                                        SIEM.settings("ocsf"),
                                        Map.of("topic", TOPIC, "format", "ocsf")))));
        Client catalog = rig.root().catalog();
        orders = Lake.table(catalog, Lake.namespace(catalog, "sales"), "orders");
    }

    @AfterAll
    static void stop() {
        rig.close();
        Stream.of(JSON, SLACK, TEAMS, SIEM).forEach(Hook::close);
    }

    private static String request(Cli who, String on, String reason) {
        return who.run("request reader --on %s --for 30m --reason %s", on, reason)
                .json()
                .get("id")
                .asText();
    }

    @Test
    void aRequestAndItsAnswerReachEachHookInItsFormatAndTheReasonStaysText() throws Exception {
        User owner = rig.user("owner");
        rig.allow(owner, Privilege.OWNERSHIP, orders.parent());
        String reason = "<!channel>[x](y){{DATE(1)}}";
        String id = request(Cli.as(rig.user("ann")), orders.toString(), reason);
        root.run("approve %s", id).json();

        Tap.Seen filed = JSON.awaitMessage(id, "io.floegate.request-filed");
        assertThat(filed.json().at("/data/approvers/0").asText()).isEqualTo("principal:" + owner.name());
        assertThat(filed.json().at("/data/link").asText()).isEqualTo(rig.url() + "/console/inbox");
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(SECRET.getBytes(UTF_8), "HmacSHA256"));
        String content =
                filed.headers().get("webhook-id") + "." + filed.headers().get("webhook-timestamp") + "." + filed.body();
        assertThat(filed.headers().get("webhook-signature"))
                .isEqualTo("v1," + Base64.getEncoder().encodeToString(mac.doFinal(content.getBytes(UTF_8))));
        assertThat(JSON.awaitMessage(id, "request-approved")
                        .json()
                        .at("/data/status")
                        .asText())
                .isEqualTo("approved");

        Tap.Seen slack =
                SLACK.awaitMessage(id, "Asked to approve: principal:" + owner.name(), "Asks for: reader for 30m");
        assertThat(slack.body()).doesNotContain("<!channel>");
        assertThat(slack.json()
                        .get("blocks")
                        .valueStream()
                        .filter(block -> block.toString().contains("channel"))
                        .map(block -> block.at("/text/type").asText()))
                .containsExactly("plain_text");
        Tap.Seen teams = TEAMS.awaitMessage(id);
        assertThat(teams.body()).doesNotContain("{{DATE");
        assertThat(teams.json().findParents("text").stream()
                        .filter(part -> part.get("text").asText().contains("[x]"))
                        .map(part -> part.get("type").asText()))
                .containsExactly("TextRun");

        String unowned = request(Cli.as(rig.user("bob")), "prod", "all");
        root.run("reject %s", unowned).json();
        TEAMS.awaitMessage(unowned, "those who manage access");
        SLACK.awaitMessage(unowned, "was rejected");
        assertThat(TEAMS.messages("was approved")).isEmpty();
    }

    @Test
    void aGrantIsAnnouncedOnceBeforeItEndsUnlessItWasExtended() {
        User ending = rig.user("ending");
        User extended = rig.user("extended");
        root.run("grant writer --on %s --to principal:%s --for 10h", orders, ending.name())
                .json();
        root.run("grant reader --on %s --to principal:%s --for 10h", orders, extended.name())
                .json();
        root.run("grant reader --on %s --to principal:%s --for 20d", orders, extended.name())
                .json();
        rig.clock().skip(Duration.ofHours(9));

        JsonNode notice = JSON.awaitMessage("grant-ending", ending.name()).json();
        assertThat(notice.at("/data/privileges").size()).isGreaterThan(1);
        rig.clock().skip(Duration.ofMinutes(1));
        JSON.awaitMessage(request(Cli.as(ending), orders.toString(), "more"));
        assertThat(JSON.messages("grant-ending", ending.name())).hasSize(1);
        assertThat(JSON.messages("grant-ending", extended.name())).isEmpty();
    }

    @Test
    void anAlertHasItsRealCountItsCatalogAndAWayToItsEvents() {
        User prober = rig.user("prober");
        rig.clock().skip(Duration.ofSeconds(61 - rig.clock().instant().getEpochSecond() % 60));
        IntStream.range(0, 7)
                .forEach(i -> prober.catalog().get(Lake.url(orders)).expect(404));
        assertThat(root.run("alerts").out())
                .contains(prober.name() + " was refused 7 times within a minute in the catalog prod");
        rig.clock().skip(Duration.ofMinutes(2));

        JsonNode alert =
                JSON.awaitMessage("io.floegate.alert", prober.name()).json().get("data");
        assertThat(alert.get("count").asInt()).isEqualTo(7);
        assertThat(alert.get("catalog").asText()).isEqualTo("prod");
        assertThat(alert.get("link").asText())
                .endsWith("/console/audit?" + alert.get("events").asText());
        assertThat(rig.root()
                        .http()
                        .get(AuditApi.MOUNT + "/log?" + alert.get("events").asText())
                        .expect(200)
                        .json()
                        .get("events"))
                .hasSize(7);
    }

    @Test
    void aSiemGetsTheEntriesAsOcsfFromAHookAndFromATopic() {
        User reader = rig.user("reader");
        root.run("grant reader --on %s --to principal:%s", orders, reader.name())
                .json();
        rig.anonymous().logIn(reader.name(), "wrong").expect(401);
        reader.catalog()
                .with("User-Agent", "spark-9")
                .post(Lake.url(orders), Lake.commit(Lake.SET_PROPERTY))
                .expect(403);

        List<String> ids = root.run("audit log --object %s", orders)
                .json()
                .get("events")
                .valueStream()
                .map(entry ->
                        entry.get("id").asText() + ":" + entry.get("outcome").asText())
                .toList();
        ids.forEach(id -> SIEM.awaitMessage("\"uid\":\"" + id));
        SIEM.awaitMessage("\"class_uid\":3002", reader.name());
        List<JsonNode> events = SIEM.messages().stream()
                .flatMap(message -> message.body().lines())
                .map(Answer::parse)
                .filter(event -> event.toString().contains(reader.name()))
                .toList();
        assertThat(events.stream().map(event -> event.get("type_uid").asInt())).contains(300501, 300201, 600303);
        assertThat(events)
                .filteredOn(event -> event.get("type_uid").asInt() == 600303)
                .singleElement()
                .satisfies(commit -> {
                    assertThat(commit.get("status_id").asInt()).isEqualTo(2);
                    assertThat(commit.get("status_detail").asText()).contains("TABLE_SET_PROPERTIES");
                    assertThat(commit.at("/src_endpoint/ip").asText()).isEqualTo("127.0.0.1");
                    assertThat(commit.at("/http_request/user_agent").asText()).contains("spark-9");
                });
        try (var consumer = Clients.consumer(rig.log(), "test")) {
            consumer.assign(List.of(new TopicPartition(TOPIC, 0)));
            var found = new ArrayList<String>();
            await().atMost(Duration.ofSeconds(60)).until(() -> {
                consumer.poll(Duration.ofMillis(100))
                        .forEach(stored -> found.add(Answer.parse(new String(stored.value(), UTF_8))
                                .at("/metadata/uid")
                                .asText()));
                return found.containsAll(ids);
            });
        }
    }

    @Test
    void whatAHookMissedArrivesAfterItsOutageAndARestartAndANewHookGetsNoHistory() {
        var node = new AtomicReference<Map<String, Object>>();
        try (Hook down = new Hook();
                Hook up = new Hook();
                Hook late = new Hook();
                Rig own = Rig.start(settings -> {
                    node.set(settings.node());
                    settings.node().put("notifications", List.of(down.settings("slack"), up.settings("slack")));
                })) {
            down.answerWith(503);
            User ann = own.user("ann");
            String missed = request(Cli.as(ann), "prod", "first");
            up.awaitMessage(missed);
            await().until(() -> down.tries() > 0);
            own.clock().skip(Duration.ofHours(1));
            await().untilAsserted(
                            () -> assertThat(own.anonymous().get("/metrics").text())
                                    .contains(
                                            "floegate_hook_delivered_total{hook=\"slack-2\"} 1",
                                            "floegate_hook_failing_seconds{hook=\"slack\"} 36")
                                    .doesNotContain("MARKER"));
            own.gateway().close();

            down.answerWith(200);
            node.get()
                    .put(
                            "notifications",
                            List.of(late.settings("slack"), down.settings("slack"), up.settings("slack")));
            Gateway second = own.addNode();
            Gateway third = own.addNode();
            String next = request(cliOf(ann, second), "prod.x", "second");
            Stream.of(down, up, late).forEach(hook -> hook.awaitMessage(next));
            assertThat(down.messages(missed)).hasSize(1);
            assertThat(up.messages(missed)).hasSize(1);
            assertThat(late.messages(missed)).isEmpty();

            second.close();
            String last = request(cliOf(ann, third), "prod.y", "third");
            Stream.of(down, up, late).forEach(hook -> hook.awaitMessage(last));
            assertThat(up.messages(next)).hasSize(1);
        }
    }

    @Test
    void aNewHookLosesNothingIfItsNodeEndsBeforeItsFirstTurn() {
        var node = new AtomicReference<Map<String, Object>>();
        try (Hook hook = new Hook();
                Tap inTheWay = new Tap(rig.url());
                Rig own = Rig.start(settings -> node.set(settings.node()))) {
            // A node that cannot listen has got as far as one that crashes at its first request.
            node.get()
                    .putAll(Map.of(
                            "notifications",
                            List.of(hook.settings("slack")),
                            "listen",
                            inTheWay.uri().getAuthority()));
            assertThatThrownBy(own::addNode).hasMessageContaining("Cannot listen");
            String early = request(Cli.as(own.user("ann")), "prod", "early");

            node.get().put("listen", "127.0.0.1:0");
            own.addNode();

            assertThat(hook.awaitMessage(early).body()).contains("waits for approval");
        }
    }

    @Test
    void aNotificationThatIsRefusedForADayIsSkippedButNoAuditEntry() {
        Cli ann = Cli.as(rig.user("ann"));
        String earlier = request(ann, "prod.a", "earlier");
        Stream.of(TEAMS, SIEM).forEach(hook -> hook.awaitMessage(earlier));
        Stream.of(TEAMS, SIEM).forEach(hook -> hook.answerWith(400));
        String refused;
        try {
            refused = request(ann, "prod.b", "refused");
            Stream.of(TEAMS, SIEM).forEach(NotificationsTest::awaitTwoTries);
            assertThat(rig.anonymous().get("/metrics").text()).contains("skipped_total{hook=\"teams\"} 0");
            rig.clock().skip(Duration.ofHours(25));
            awaitTwoTries(SIEM);
            await().atMost(Duration.ofSeconds(60))
                    .untilAsserted(
                            () -> assertThat(rig.anonymous().get("/metrics").text())
                                    .contains("skipped_total{hook=\"teams\"} 1", "skipped_total{hook=\"ocsf\"} 0"));
        } finally {
            Stream.of(TEAMS, SIEM).forEach(hook -> hook.answerWith(200));
        }

        TEAMS.awaitMessage(request(ann, "prod.c", "later"));
        assertThat(TEAMS.messages(refused)).isEmpty();
        SIEM.awaitMessage(refused);
    }

    /** By the second, the node has acted on the answer to the first. */
    private static void awaitTwoTries(Hook hook) {
        int before = hook.tries();
        await().atMost(Duration.ofSeconds(60)).until(() -> hook.tries() >= before + 2);
    }

    @Test
    void aMistakeInTheSettingsIsNamedWithoutTheUrl() {
        String url = "http://127.0.0.1:1/MARKER";
        Map.<List<?>, String>of(
                        List.of(Map.of("format", "slack")), "url is missing",
                        List.of(Map.of("url", url + " x")), "is not a URL",
                        List.of(Map.of("url", url, "events", "requests")), "request-filed",
                        List.of(Map.of("url", url, "secret", "whsec_MARKER!")), "must be Base64",
                        List.of(Map.of("url", url, "headers", Map.of("host", "x"))), "cannot have",
                        List.of(Map.of("url", url), Map.of("url", url, "events", "alert")), "a name of its own",
                        List.of(Map.of("topic", "x")), "format: ocsf",
                        List.of(Map.of("topic", "floegate.default.access", "format", "ocsf")),
                                "not one of a realm's own")
                .forEach((hooks, complaint) -> assertThatThrownBy(() -> ConfigFile.of(
                                Map.of(
                                        "catalogs",
                                        Map.of("prod", Map.of("uri", "http://127.0.0.1:1")),
                                        "notifications",
                                        hooks),
                                Map.of()))
                        .hasMessageContaining(complaint)
                        .hasMessageNotContaining("MARKER"));
    }

    private static Cli cliOf(User user, Gateway node) {
        return new Cli(Map.of(
                "FLOEGATE_URL",
                node.url().toString(),
                "FLOEGATE_CLIENT_ID",
                user.name(),
                "FLOEGATE_CLIENT_SECRET",
                user.secret()));
    }
}
