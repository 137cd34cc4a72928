package io.floegate.gateway.proxy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What passes between client and upstream, in each direction, and what does not. */
class ShapingTest {
    private static final String LEAKS =
            "{'uri':'http://MARKER','token':'MARKER','oauth2-server-uri':'http://MARKER','s3.signer.uri':'http://MARKER',"
                    + "'s3.secret-access-key':'MARKER','nessie.core-base-uri':'http://MARKER','table-default.s3.session-token':'MARKER',"
                    + "'client.refresh-credentials-endpoint':'MARKER','s3.endpoint':'http://store'}";

    private final Rig rig = Rig.shared();
    private final Client root = rig.root().catalog();
    private final ObjectPath sales = Lake.namespace(root, "sales");
    private final ObjectPath orders = Lake.table(root, sales, "orders");

    @Test
    void aTableReplyKeepsItsMetadataAndLosesKeysLinksAndHeaders() {
        rig.tap()
                .on(
                        "(GET|POST) .*/orders",
                        request -> rig.tap()
                                .pass(request)
                                .with("Set-Cookie", "MARKER")
                                .with("Location", "http://MARKER")
                                .edit(body -> {
                                    body.set("config", Answer.of(200, LEAKS).json());
                                    body.set(
                                            "storage-credentials",
                                            Answer.of(200, "[{'prefix':'s3://','config':" + LEAKS + "}]")
                                                    .json());
                                    body.putObject("remote-signing-config").put("headers", "MARKER");
                                }));

        for (Answer answer : List.of(root.get(Lake.url(orders)), root.post(Lake.url(orders), Lake.commit()))) {
            assertThat(answer.expect(200).toString()).doesNotContain("MARKER", "storage-credentials");
            assertThat(answer.json().get("config")).hasToString("{\"s3.endpoint\":\"http://store\"}");
            assertThat(answer.json().get("metadata"))
                    .isEqualTo(rig.direct().get(Lake.url(orders)).json().get("metadata"));
        }
    }

    @Test
    void largeMetadataPassesWhole() {
        String value = "é\\\"}".repeat(500_000);
        root.sendBytes(
                        "POST",
                        Lake.url(orders),
                        ("{\"requirements\":[],\"updates\":[{\"action\":\"set-properties\",\"updates\":{\"big\":\""
                                        + value + "\"}}]}")
                                .getBytes(UTF_8))
                .expect(200);

        assertThat(root.get(Lake.url(orders))
                        .json()
                        .get("metadata")
                        .equals(rig.direct().get(Lake.url(orders)).json().get("metadata")))
                .isTrue();
    }

    @Test
    void theClientsTokenAndOtherHeadersStayBehind() {
        rig.tap().forget();
        root.with("X-Iceberg-Access-Delegation", "vended-credentials")
                .with("Polaris-Realm", "other")
                .with("Cookie", "c")
                .with("X-Forwarded-Host", "h")
                .get(Lake.url(orders) + "?snapshots=refs&branch=x")
                .expect(200);

        assertThat(rig.tap().seen()).singleElement().satisfies(request -> {
            assertThat(request.target()).endsWith("/orders?snapshots=refs");
            assertThat(request.headers().names().stream().map(name -> name.toLowerCase(Locale.ROOT)))
                    .isSubsetOf("host", "accept", "accept-encoding", "user-agent");
        });
    }

    @Test
    void headersThatAnUpstreamMightChokeOnStayBehind() {
        rig.tap().forget();
        root.with("traceparent", "not a trace")
                .with("tracestate", "vendor=" + "x".repeat(600))
                .with("User-Agent", "x".repeat(600))
                .with("X-Client-Version", "Apache Iceberg 1.12.0 (commit 4ae3)")
                .get(Lake.url(orders))
                .expect(200);

        assertThat(rig.tap().seen()).singleElement().satisfies(request -> {
            assertThat(request.headers().names().stream().map(name -> name.toLowerCase(Locale.ROOT)))
                    .doesNotContain("traceparent", "tracestate", "user-agent");
            assertThat(request.headers().get("X-Client-Version")).isEqualTo("Apache Iceberg 1.12.0 (commit 4ae3)");
        });
    }

    @Test
    void aFieldThatTheGatewayDoesNotKnowIsNotSent() {
        root.post(Lake.url(orders), "{'requirements':[],'updates':[],'force':true}")
                .expect(200);

        assertThat(rig.tap().seen("POST .*/orders").get(0).body()).doesNotContain("force");
    }

    @ParameterizedTest
    @CsvSource({
        "q1+x,q1 x,q1%20x",
        "q1%20x,q1 x,q1%20x",
        "q1%2Bx,q1+x,q1%2Bx",
        "a%2Fb,a/b,a%2Fb",
        "%C3%A9t%C3%A9,été,%C3%A9t%C3%A9"
    })
    void aNameIsDecidedAndForwardedAsTheSameName(String asked, String name, String forwarded) {
        User bob = rig.user("bob");
        rig.allow(bob, Privilege.TABLE_READ_DATA, Lake.table(root, sales, name));
        rig.tap().forget();

        bob.catalog().get(Lake.url(sales) + "/tables/" + asked).expect(200);

        assertThat(rig.tap().seen())
                .singleElement()
                .satisfies(request -> assertThat(request.target()).endsWith("/tables/" + forwarded));
    }

    @Test
    void aPlanServesOnlyItsOwnTableAndCarriesNoKeys() {
        ObjectPath other = Lake.table(root, sales, "other");
        User bob = rig.user("bob");
        rig.allow(bob, Privilege.TABLE_READ_DATA, sales);
        rig.tap()
                .on(
                        ".*/(plan|plan/plan-1|tasks)",
                        request -> Answer.of(
                                200,
                                "{'status':'completed','plan-id':'plan-1','plan-tasks':['task-1'],'storage-credentials':[{'config':"
                                        + LEAKS + "}]}"));

        Answer plan = bob.catalog()
                .post(Lake.url(orders) + "/plan", "{'snapshot-id':1}")
                .expect(200);
        String id = plan.json().get("plan-id").asText();
        String task = "{'plan-task':'" + plan.json().at("/plan-tasks/0").asText() + "'}";

        assertThat(plan.text()).doesNotContain("MARKER");
        bob.catalog().get(Lake.url(orders) + "/plan/" + id).expect(200);
        bob.catalog().post(Lake.url(orders) + "/tasks", task).expect(200);
        assertThat(rig.tap().seen("POST .*/tasks").get(0).body()).contains("task-1");
        bob.catalog().get(Lake.url(other) + "/plan/" + id).expect(404);
        bob.catalog().post(Lake.url(other) + "/tasks", task).expect(404);
        bob.catalog().get(Lake.url(orders) + "/plan/plan-1").expect(404);
    }

    @Test
    void idempotencyIsNeitherOfferedNorPassedOnWhereTheUpstreamLacksIt() {
        root.with("Idempotency-Key", UUID.randomUUID().toString())
                .post(Lake.url(orders), Lake.commit())
                .expect(200);

        assertThat(rig.root().http().get("/v1/config").expect(200).json().has("idempotency-key-lifetime"))
                .isFalse();
        assertThat(rig.tap().seen("POST .*/orders").get(0).headers().contains("Idempotency-Key"))
                .isFalse();
    }
}
