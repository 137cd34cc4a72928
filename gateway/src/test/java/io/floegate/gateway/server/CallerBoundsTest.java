package io.floegate.gateway.server;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a caller with few rights, or with none, can make a node check, hold and log. */
class CallerBoundsTest {
    private static final String REQUESTS = "/api/floegate/v1/requests";

    private static final Rig RIG = Rig.start(settings -> settings.node()
            .putAll(Map.of(
                    "limits", Map.of("failed-logins-per-second", "1", "changes-per-second", "50", "burst", "2s"),
                    "tokens", Map.of("lifetime", "1h"))));

    private final Client root = RIG.root().catalog();
    private final ObjectPath orders = Lake.table(root, Lake.namespace(root, "sales"), "orders");
    private final User bob = RIG.user("bob");

    @BeforeEach
    void refillAndStopTheClock() {
        RIG.clock().stop();
        refill();
    }

    @AfterAll
    static void stop() {
        RIG.close();
    }

    @Test
    void badTokensAreThrottledWhileOthersAtTheAddressLogInAndWork() {
        RIG.clock().skip(Duration.ofHours(2));
        Client forger = RIG.anonymous().bearing("forged");

        assertThat(Stream.generate(() -> forger.get("/v1/config").status()).limit(3))
                .containsExactly(401, 401, 429);
        RIG.anonymous()
                .form(
                        "/v1/oauth/tokens",
                        "grant_type",
                        "urn:ietf:params:oauth:grant-type:token-exchange",
                        "subject_token",
                        "forged")
                .expect(429);

        assertThat(bob.catalog().get("/namespaces").expect(401).message()).contains("expired");
        RIG.anonymous().get("/v1/config").expect(401);
        RIG.anonymous().logIn(bob.name(), "mistyped").expect(401);
        RIG.root().catalog().get(Lake.url(orders)).expect(200);
        refill();
        forger.get("/v1/config").expect(401);
    }

    @Test
    void aLargeChangeCountsAsManyAndCostsOnlyItsSender() {
        RIG.allow(bob, Privilege.TABLE_WRITE_DATA, orders);
        String[] refs = IntStream.range(0, 100)
                .mapToObj(i -> "{'action':'remove-snapshot-ref','ref-name':'%s%d'}".formatted("r".repeat(1000), i))
                .toArray(String[]::new);
        String small = Lake.commit(Lake.SET_PROPERTY);

        bob.catalog().post(Lake.url(orders), Lake.commit(refs)).expect(200);

        assertThat(bob.catalog().post(Lake.url(orders), small).expect(429).message())
                .contains("changes-per-second");
        bob.catalog().get(Lake.url(orders)).expect(200);
        root.post(Lake.url(orders), small).expect(200);
        refill();
        bob.catalog().post(Lake.url(orders), small).expect(200);
    }

    @Test
    void aSmallCommitThatHasAWideSchemaRecordedCountsAsMany() {
        RIG.allow(bob, Privilege.TABLE_WRITE_DATA, orders);
        String fields = IntStream.rangeClosed(1, 3000)
                .mapToObj(i -> "{'id':%d,'name':'%s%d','required':false,'type':'long'}".formatted(i, "c".repeat(50), i))
                .collect(joining(","));
        root.post(
                        Lake.url(orders),
                        Lake.commit(
                                "{'action':'add-schema','schema':{'type':'struct','fields':[%s]}}".formatted(fields)))
                .expect(200);
        String use = Lake.commit("{'action':'set-current-schema','schema-id':%d}");

        bob.catalog().post(Lake.url(orders), use.formatted(1)).expect(200);

        bob.catalog().post(Lake.url(orders), use.formatted(0)).expect(429);
    }

    @Test
    void anAccessRequestIsShortAndWithdrawingItMakesNoRoomWithoutEnd() {
        String request = "{'privileges':[%s],'on':'prod.sales','for':'1h','reason':'why'}";
        assertThat(bob.http()
                        .post(
                                REQUESTS,
                                request.formatted("'reader'")
                                        .replace("sales", ("s".repeat(1000) + ".").repeat(5) + "t"))
                        .expect(400)
                        .message())
                .contains("at most 4096 characters");

        for (int i = 0; i < 500; i++) {
            RIG.clock().skip(Duration.ofMillis(100));
            Answer filed =
                    bob.http().post(REQUESTS, request.formatted("'reader'")).expect(201);
            RIG.clock().skip(Duration.ofMillis(100));
            bob.http()
                    .post(REQUESTS + "/" + filed.json().get("id").asText() + "/rejection", "{}")
                    .expect(200);
        }

        assertThat(bob.http()
                        .post(REQUESTS, request.formatted("'reader'"))
                        .expect(400)
                        .message())
                .contains("500 requests");
    }

    @Test
    void theScopesOfLiveJobTokensAreBoundedTogether() {
        RIG.allow(bob, Privilege.TABLE_READ_DATA, orders);
        String scope = IntStream.rangeClosed(40, 110)
                .mapToObj(count -> "reader,".repeat(count) + "reader:prod")
                .collect(joining(" "));

        Answer refused = Stream.generate(() -> {
                    refill();
                    return RIG.anonymous()
                            .form(
                                    "/v1/oauth/tokens",
                                    "grant_type",
                                    "client_credentials",
                                    "client_id",
                                    bob.name(),
                                    "client_secret",
                                    bob.secret(),
                                    "scope",
                                    scope);
                })
                .limit(200)
                .filter(answer -> answer.status() != 200)
                .findFirst()
                .orElseThrow();

        assertThat(refused.expect(400).text()).contains("take at most 8 MiB");
    }

    private static void refill() {
        RIG.clock().skip(Duration.ofSeconds(3));
    }
}
