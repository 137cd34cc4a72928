package io.floegate.gateway.upstream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.floegate.eventlog.event.Outcome;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Ports;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.Tap;
import io.floegate.gateway.harness.User;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** An upstream with a base path, a prefix, its own separator, a login, and a configuration full of things that must not come down. */
class DialectTest {
    private static final AtomicInteger LOGINS = new AtomicInteger();
    private static Rig rig;

    @BeforeAll
    static void start() {
        rig = Rig.start(settings -> {
            settings.catalog()
                    .putAll(Map.of(
                            "uri",
                            settings.tap().uri() + "/iceberg/",
                            "warehouse",
                            "my lake",
                            "timeout",
                            "2s",
                            "headers",
                            Map.of("Polaris-Realm", "realm-MARKER"),
                            "auth",
                            Map.of(
                                    "type",
                                    "oauth2",
                                    "client-id",
                                    "gateway",
                                    "client-secret",
                                    "upstream-MARKER",
                                    "scope",
                                    "PRINCIPAL_ROLE:ALL")));
            settings.catalogs().put("down", Map.of("uri", "http://127.0.0.1:" + Ports.closed()));
        });
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    @BeforeEach
    void playTheUpstream() {
        Tap tap = rig.tap();
        tap.reset();
        tap.on(
                "\\w+ /iceberg/v1/main%7Cwh/.*",
                request -> tap.pass(new Tap.Seen(
                        request.method(),
                        request.target().replace("/iceberg/v1/main%7Cwh", "/v1").replace("%2E", "%1F"),
                        request.headers(),
                        request.body())));
        tap.on("GET /iceberg/v1/config\\?warehouse=my%20lake", request -> Answer.of(200, """
                {'defaults':{'prefix':'main%7Cwh','token':'MARKER','rest-page-size':'50'},
                 'overrides':{'namespace-separator':'%2E','uri':'http://MARKER','oauth2-server-uri':'http://MARKER','header.X':'MARKER'},
                 'idempotency-key-lifetime':'PT30M',
                 'endpoints':['GET v1/config','GET /v1/{prefix}/namespaces','GET /polaris/v1/{prefix}/policies','GET /v1/{prefix}/namespaces/{namespace}/tables/{table}/credentials']}"""));
        tap.on(
                "POST /iceberg/v1/oauth/tokens",
                request -> Answer.of(
                        200, "{'access_token':'token-MARKER-%d','expires_in':2}".formatted(LOGINS.incrementAndGet())));
    }

    @Test
    void theConfigurationOffersWhatBothSupportAndNoWayAround() {
        Answer config = rig.root()
                .http()
                .with("X-Forwarded-Host", "MARKER")
                .get("/api/catalog/v1/config?warehouse=prod")
                .expect(200);

        assertThat(config.json()).isEqualTo(Answer.of(200, """
                {'defaults':{'rest-page-size':'50'},'overrides':{'prefix':'prod','namespace-separator':'%1F'},
                 'endpoints':['GET /v1/{prefix}/namespaces',
                   'GET polaris/v1/{prefix}/namespaces/{namespace}/generic-tables',
                   'POST polaris/v1/{prefix}/namespaces/{namespace}/generic-tables',
                   'GET polaris/v1/{prefix}/namespaces/{namespace}/generic-tables/{generic-table}',
                   'DELETE polaris/v1/{prefix}/namespaces/{namespace}/generic-tables/{generic-table}'],
                 'idempotency-key-lifetime':'PT30M'}""").json());
    }

    @Test
    void amongSeveralCatalogsAHiddenOneLooksMissing() {
        Client nobody = rig.user("nobody").http();

        assertThat(nobody.get("/v1/config?warehouse=prod").expect(404).message())
                .startsWith("Warehouse does not exist: prod");
        assertThat(nobody.get("/v1/config?warehouse=none").expect(404).message())
                .startsWith("Warehouse does not exist: none");
        assertThat(nobody.get("/v1/config").expect(400).message()).contains("warehouse");
    }

    @Test
    void namespaceLevelsGoUpInTheUpstreamsSeparator() {
        Client root = rig.root().catalog();
        ObjectPath outer = Lake.namespace(root, "a");
        ObjectPath inner = Lake.create(root, outer.child(Kind.NAMESPACE, "b"));
        User bob = rig.user("bob");
        rig.allow(bob, Privilege.NAMESPACE_READ_PROPERTIES, inner);
        rig.tap().forget();

        bob.catalog().get(Lake.url(inner)).expect(200);
        bob.catalog().get("/namespaces?parent=" + outer.name() + "%1Fb").expect(200);
        bob.catalog().get("/namespaces/" + outer.name() + ".b").expect(400);

        assertThat(rig.tap().seen("GET .*/namespaces.*"))
                .extracting(Tap.Seen::target)
                .containsExactly(
                        "/iceberg/v1/main%7Cwh/namespaces/" + outer.name() + "%2Eb",
                        "/iceberg/v1/main%7Cwh/namespaces?parent=" + outer.name() + "%2Eb");
    }

    @Test
    void theGatewayRenewsItsLoginBeforeItEnds() {
        Client root = rig.root().catalog();
        var issued = new ConcurrentHashMap<String, Long>();
        rig.tap().on("POST .*/oauth/tokens", request -> {
            String token = "token-" + LOGINS.incrementAndGet();
            issued.put("Bearer " + token, System.nanoTime());
            return Answer.of(200, "{'access_token':'%s','expires_in':2}".formatted(token));
        });
        var expiredUses = new AtomicInteger();
        rig.tap().on("GET .*/namespaces", request -> {
            Long since = issued.get(request.headers().get("Authorization"));
            expiredUses.addAndGet(since != null && System.nanoTime() - since > 2_000_000_000L ? 1 : 0);
            return Answer.of(200, "{'namespaces':[]}");
        });

        await().atMost(Duration.ofSeconds(30))
                .until(() -> root.get("/namespaces").expect(200) != null && issued.size() >= 4);

        assertThat(expiredUses).hasValue(0);
        assertThat(rig.tap().seen("POST .*/oauth/tokens").get(0).body())
                .contains("client_id=gateway", "scope=PRINCIPAL_ROLE%3AALL");
        assertThat(rig.tap().seen())
                .allSatisfy(request ->
                        assertThat(request.headers().get("Polaris-Realm")).isEqualTo("realm-MARKER"));
    }

    @Test
    void aReadIsRepeatedUnderANewLoginWhenTheUpstreamEndedTheOldOne() {
        var refused = new AtomicReference<String>();
        rig.tap().on("GET .*/namespaces", request -> {
            refused.compareAndSet(null, request.headers().get("Authorization"));
            return refused.get().equals(request.headers().get("Authorization"))
                    ? Answer.of(419, "")
                    : Answer.of(200, "{'namespaces':[]}");
        });

        rig.root().catalog().get("/namespaces").expect(200);

        assertThat(rig.tap().seen("GET .*/namespaces")).hasSize(2);
    }

    @Test
    void anErrorThatQuotesTheRequestLosesTheGatewaysSecrets() {
        rig.tap()
                .on(
                        "GET .*/namespaces",
                        request -> Answer.error(
                                500,
                                "Oops",
                                request.headers().get("Authorization") + " in "
                                        + request.headers().get("Polaris-Realm")));

        assertThat(rig.root().catalog().get("/namespaces").expect(500).message())
                .isEqualTo("Bearer [secret] in [secret]");
    }

    @Test
    void twoPrincipalsWithOneIdempotencyKeyNeverShareAnAnswer() {
        Client root = rig.root().catalog();
        ObjectPath orders = Lake.table(root, Lake.namespace(root, "sales"), "orders");
        User alice = rig.user("alice");
        rig.allow(alice, Privilege.TABLE_WRITE_DATA, orders);
        String key = "017f22e2-79b0-7cc3-98c4-dc0c0c07398f";

        Stream.of(root, alice.catalog(), root)
                .forEach(caller -> caller.with("Idempotency-Key", key)
                        .post(Lake.url(orders), Lake.commit())
                        .expect(200));

        List<UUID> sent = rig.tap().seen("POST .*/orders").stream()
                .map(request -> UUID.fromString(request.headers().get("Idempotency-Key")))
                .toList();
        assertThat(sent).as("the third is a repeat of the first").hasSize(2).doesNotHaveDuplicates();
        assertThat(sent).allSatisfy(uuid -> assertThat(uuid.toString()).matches("017f22e2-79b0-7...-[89ab].*"));
    }

    @Test
    void anUpstreamThatIsDownStopsNeitherTheStartNorTheOthers() {
        Answer answer = rig.root()
                .http()
                .post("/v1/down/namespaces", "{'namespace':['a']}")
                .expect(503);

        assertThat(answer.message()).contains("Cannot connect to the catalog 'down'");
        assertThat(answer.header("Retry-After")).isNotNull();
        assertThat(rig.outcomeOf(answer).outcome()).isEqualTo(Outcome.NOT_FORWARDED);
        rig.anonymous().get("/readyz").expect(200);
    }

    @Test
    void aWriteThatGetsNoAnswerInTimeIsUnknown() {
        var release = new CompletableFuture<Answer>();
        rig.tap().on("POST .*/namespaces", request -> release.join());

        Answer answer = rig.root().catalog().post("/namespaces", "{'namespace':['slow']}");
        release.complete(null);

        assertThat(answer.expect(504).header("Retry-After")).isNull();
        assertThat(rig.outcomeOf(answer).outcome()).isEqualTo(Outcome.UNKNOWN);
    }
}
