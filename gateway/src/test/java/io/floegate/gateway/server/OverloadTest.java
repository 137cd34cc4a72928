package io.floegate.gateway.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.floegate.eventlog.event.ActivityEvent;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Principal;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class OverloadTest {
    private static final int EVENT_LOOPS = Math.min(Runtime.getRuntime().availableProcessors(), 16);
    private static final String UNLIMITED = "unlimited";

    private static final Rig RIG = Rig.start(settings -> {
        // Chosen, and so hashed slowly, which must not lock root out either.
        settings.env().put("FLOEGATE_ROOT_SECRET", Rig.ROOT_SECRET);
        settings.node()
                .put(
                        "limits",
                        Map.of(
                                "requests-per-second", "20",
                                "changes-per-second", "1",
                                "failed-logins-per-second", "1",
                                "concurrent-requests", "1",
                                "waiting-requests", "1",
                                "burst", "2s",
                                "principals",
                                        Map.of(
                                                "root",
                                                Map.of(
                                                        "requests-per-second",
                                                        UNLIMITED,
                                                        "changes-per-second",
                                                        UNLIMITED))));
    });

    private static final Client ROOT = RIG.root().catalog();
    private static final ObjectPath SALES = Lake.namespace(ROOT, "sales");
    private static final ObjectPath ORDERS = Lake.table(ROOT, SALES, "orders");

    private final User noisy = writer("noisy");

    private static User writer(String label) {
        User user = RIG.user(label);
        List.of(Privilege.TABLE_READ_DATA, Privilege.TABLE_SET_PROPERTIES)
                .forEach(privilege -> RIG.allow(user, privilege, ORDERS));
        return user;
    }

    private static List<Answer> times(int count, Supplier<Answer> call) {
        return Stream.generate(call).limit(count).toList();
    }

    private static Answer commit(User user) {
        return user.catalog().post(Lake.url(ORDERS), Lake.commit(Lake.SET_PROPERTY));
    }

    private static Answer logIn(String id, String secret) {
        return RIG.anonymous()
                .form("/v1/oauth/tokens", "grant_type", "client_credentials", "client_id", id, "client_secret", secret);
    }

    @BeforeEach
    void stopTheClock() {
        RIG.tap().reset();
        RIG.clock().skip(Duration.ofSeconds(10));
        RIG.clock().stop();
    }

    @AfterAll
    static void stop() {
        RIG.close();
    }

    @Test
    void requestsOverTheRateAreNeitherForwardedNorRecordedAndOthersGoOn() {
        User quiet = writer("quiet");
        List<Answer> answers = times(50, () -> noisy.catalog().get(Lake.url(ORDERS)));

        assertThat(answers.subList(0, 40)).allMatch(answer -> answer.status() == 200);
        assertThat(answers.subList(40, 50)).allSatisfy(answer -> {
            assertThat(answer.expect(429).header("Retry-After")).isEqualTo("1");
            assertThat(answer.message()).contains("limits.requests-per-second");
        });
        assertThat(RIG.tap().seen("GET .*/orders.*")).hasSize(40);
        quiet.catalog().get(Lake.url(ORDERS)).expect(200);
        times(50, () -> ROOT.get(Lake.url(ORDERS))).forEach(answer -> answer.expect(200));
        await().until(() -> decisionsOf(quiet, RIG.reads()) == 1 && decisionsOf(noisy, RIG.reads()) == 40);
        assertThat(RIG.anonymous().get("/metrics").text())
                .contains("floegate_overload_refusals_total{limit=\"requests-per-second\"} 10.0");

        RIG.clock().skip(Duration.ofSeconds(1));
        noisy.catalog().get(Lake.url(ORDERS)).expect(200);
    }

    @Test
    void changesHaveTheirOwnRateWhichCoversAdministrationAndJobTokensButNoRead() {
        assertThat(times(4, () -> commit(noisy))).extracting(Answer::status).containsExactly(200, 200, 429, 429);
        noisy.http()
                .post("/api/management/v1/principals", "{'principal':{'name':'x'}}")
                .expect(429);
        RIG.anonymous()
                .form(
                        "/v1/oauth/tokens",
                        "grant_type",
                        "client_credentials",
                        "client_id",
                        noisy.name(),
                        "client_secret",
                        noisy.secret(),
                        "job",
                        "nightly")
                .expect(429);

        assertThat(RIG.tap().seen("POST .*")).hasSize(2);
        assertThat(decisionsOf(noisy, RIG.activity())).isEqualTo(2);
        assertThat(noisy.catalog().post(Lake.url(ORDERS) + "/metrics", "{}").status())
                .isNotEqualTo(429);
        noisy.catalog().get(Lake.url(ORDERS)).expect(200);
    }

    @Test
    void theStockClientTakesARefusedCommitForOneThatWasNotApplied() throws IOException {
        try (RESTCatalog catalog = noisy.icebergWith(Map.of("token", noisy.token(), "rest.client.max-retries", "1"))) {
            var table = catalog.loadTable(TableIdentifier.of(SALES.name(), "orders"));
            times(2, () -> commit(noisy).expect(200));

            assertThatThrownBy(() -> table.updateProperties().set("a", "b").commit())
                    .isExactlyInstanceOf(RESTException.class)
                    .hasMessageContaining("changes-per-second");
            assertThat(RIG.tap().seen("POST .*")).hasSize(2);

            RIG.clock().skip(Duration.ofSeconds(1));
            table.updateProperties().set("a", "b").commit();
            assertThat(table.properties()).containsEntry("a", "b");
        }
    }

    @Test
    void aPrincipalWhoseRequestsHangFillsOnlyItsOwnQueue() {
        User quiet = writer("quiet");
        var release = new CompletableFuture<Void>();
        RIG.tap().on("GET .*/orders\\?snapshots=all", request -> {
            release.join();
            return RIG.tap().pass(request);
        });
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            List<CompletableFuture<Answer>> calls = Stream.generate(() -> CompletableFuture.supplyAsync(
                            () -> noisy.catalog().get(Lake.url(ORDERS) + "?snapshots=all"), threads))
                    .limit(2L * EVENT_LOOPS + 1)
                    .toList();

            var first = (Answer) CompletableFuture.anyOf(calls.toArray(CompletableFuture[]::new))
                    .join();
            assertThat(first.expect(429).message()).contains("limits.waiting-requests");
            quiet.catalog().get(Lake.url(ORDERS)).expect(200);
            assertThat(RIG.tap().seen(".*snapshots=all")).hasSizeLessThanOrEqualTo(EVENT_LOOPS);
            release.complete(null);

            assertThat(calls.stream().map(CompletableFuture::join).filter(answer -> answer.status() == 200))
                    .as("one that ran, and one that waited")
                    .hasSizeGreaterThanOrEqualTo(2);
            noisy.catalog().get(Lake.url(ORDERS)).expect(200);
        } finally {
            release.complete(null);
            threads.shutdown();
        }
    }

    @Test
    void failedLoginsOverTheRateAreNotRecordedAndLockNobodyOut() {
        assertThat(times(4, () -> logIn(noisy.name(), "wrong")))
                .extracting(Answer::status)
                .containsExactly(401, 401, 429, 429);

        logIn(noisy.name(), noisy.secret()).expect(200);
        logIn(Principal.ROOT, Rig.ROOT_SECRET).expect(200);
        noisy.catalog().get(Lake.url(ORDERS)).expect(200);
        await().until(() -> decisionsOf(noisy, RIG.reads()) == 1
                && RIG.reads().stream()
                                .filter(ActivityEvent.LoginFailed.class::isInstance)
                                .count()
                        == 2);
    }

    private static long decisionsOf(User user, List<ActivityEvent> events) {
        return events.stream()
                .flatMap(event -> event.decided().stream())
                .filter(decision -> decision.subject().principal().equals(user.id()))
                .count();
    }
}
