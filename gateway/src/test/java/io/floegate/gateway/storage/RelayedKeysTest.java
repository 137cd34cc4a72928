package io.floegate.gateway.storage;

import static io.floegate.eventlog.model.Privilege.TABLE_CREATE;
import static io.floegate.eventlog.model.Privilege.TABLE_WRITE_DATA;
import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.event.ActivityEvent;
import io.floegate.eventlog.model.Effect;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Preset;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.Tap;
import io.floegate.gateway.harness.User;
import io.floegate.gateway.http.Percent;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** An upstream that vends the widest keys that each of the gateway's logins may have. */
class RelayedKeysTest {
    private static Rig rig;
    private static URI withReadKeys;

    private final Client root = rig.root().catalog();
    private final ObjectPath sales = Lake.namespace(root, "sales");
    private final ObjectPath orders = Lake.table(root, sales, "orders");
    private final User user = rig.user("user");

    @BeforeAll
    static void start() {
        rig = Rig.start(settings -> {
            Rig.placeOnS3(settings);
            playLogins(settings.tap());
            settings.catalog()
                    .putAll(Map.of(
                            "storage",
                            Map.of("type", "relay"),
                            "auth",
                            Map.of(
                                    "type",
                                    "oauth2",
                                    "client-id",
                                    "gateway",
                                    "client-secret",
                                    "s",
                                    "scope",
                                    "write",
                                    "read",
                                    Map.of("scope", "read"))));
        });
        withReadKeys = rig.addNode(
                        catalog -> catalog.put("storage", Map.of("type", "relay", "read-login-gets-read-keys", "true")))
                .url();
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    private static void playLogins(Tap tap) {
        tap.on(
                "POST .*/oauth/tokens",
                request -> Answer.of(
                        200,
                        "{'access_token':'%s'}"
                                .formatted(Percent.decodeForm(request.body()).get("scope"))));
    }

    /** Unasked, as Nessie does. */
    private static void vend(String settings) {
        rig.tap()
                .on(
                        "(GET .*/orders.*|POST .*/tables)",
                        request -> rig.tap()
                                .pass(request)
                                .edit(body -> body.set(
                                        "storage-credentials",
                                        Answer.of(
                                                        200,
                                                        "[{'prefix':'s3://lake','config':{%s,'client.refresh-credentials-endpoint':'v1/UPSTREAM/credentials'}}]"
                                                                .formatted(settings.replace(
                                                                                "LOGIN",
                                                                                request.headers()
                                                                                        .get("Authorization")
                                                                                        .substring(7))
                                                                        .replace(
                                                                                "END",
                                                                                ""
                                                                                        + (System.currentTimeMillis()
                                                                                                + 3_600_000))))
                                                .json())));
    }

    @BeforeEach
    void vendS3Keys() {
        vend(
                "'s3.access-key-id':'id','s3.secret-access-key':'LOGIN-keys','s3.session-token':'t','s3.session-token-expires-at-ms':'END'");
    }

    private Answer load(URI node) {
        return Client.to(node)
                .bearing(user.token())
                .get("/v1/prod" + Lake.url(orders))
                .expect(200);
    }

    @Test
    void aReaderNeverGetsWriteKeysAndNorDoesAWriterWhoMayNotDelete() {
        Preset.WRITER.privilegesOn(Kind.TABLE).forEach(privilege -> rig.allow(user, privilege, orders));

        assertThat(load(rig.url()).text()).doesNotContain("-keys", "storage-credentials");
        user.catalog().get(Lake.url(orders) + "/credentials").expect(403);
        assertThat(load(withReadKeys).text()).contains("read-keys").doesNotContain("write-keys");
    }

    @Test
    void whoMayWriteAndDeleteGetsWriteKeysWithTheGatewaysLinkAndOnTheRecord() {
        rig.allow(user, TABLE_WRITE_DATA, sales);
        rig.allow(user, TABLE_CREATE, sales);

        assertThat(load(rig.url()).text())
                .contains("write-keys", "v1/prod" + Lake.url(orders) + "/credentials")
                .doesNotContain("UPSTREAM");
        assertThat(user.catalog()
                        .get(Lake.url(orders) + "/credentials")
                        .expect(200)
                        .text())
                .contains("write-keys");
        assertThat(user.catalog()
                        .post(
                                Lake.url(sales) + "/tables",
                                "{'name':'new','stage-create':true,'schema':%s}".formatted(Lake.SCHEMA))
                        .expect(200)
                        .text())
                .contains("write-keys");
        assertThat(rig.activity().stream()
                        .filter(event -> event instanceof ActivityEvent.KeysIssued keys
                                && keys.decision().subject().principal().equals(user.id())))
                .hasSize(3)
                .asString()
                .doesNotContain("write-keys");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            'gcs.oauth2.token':'LOGIN-keys','gcs.oauth2.token-expires-at':'END' | gcs.oauth2.refresh-credentials-endpoint
            'adls.sas-token.a.dfs':'LOGIN-keys','adls.sas-token-expires-at-ms.a.dfs':'END' | adls.refresh-credentials-endpoint
            """)
    void theKeysOfOtherCloudsPassToo(String settings, String link) {
        rig.allow(user, TABLE_WRITE_DATA, orders);
        vend(settings);

        assertThat(load(rig.url()).text()).contains("write-keys", link);
    }

    @Test
    void keysDoNotPassWithAReplyThatNamesNoLocation() {
        rig.allow(user, TABLE_WRITE_DATA, orders);
        rig.tap()
                .on(
                        "GET .*/orders.*",
                        request -> rig.tap().pass(request).edit(body -> {
                            body.withObjectProperty("metadata").remove("location");
                            body.putObject("config")
                                    .put("s3.secret-access-key", "write-keys")
                                    .put(
                                            "s3.session-token-expires-at-ms",
                                            "" + (System.currentTimeMillis() + 3_600_000));
                        }));

        assertThat(user.catalog()
                        .get(Lake.url(orders) + "/credentials")
                        .expect(403)
                        .text())
                .doesNotContain("-keys");
    }

    @Test
    void keysWithoutAnEndDoNotPassBesideAnotherStoresThatHaveOne() {
        rig.allow(user, TABLE_WRITE_DATA, orders);
        vend("'s3.secret-access-key':'root-keys','gcs.oauth2.token':'LOGIN-keys','gcs.oauth2.token-expires-at':'END'");

        assertThat(load(rig.url()).text()).contains("write-keys").doesNotContain("root-keys");
    }

    @Test
    void keysForADroppedTableCannotComeToReachOneOfAnotherName() {
        ObjectPath squatter = sales.child(Kind.TABLE, "squatter");
        String inPlaceOfFuture =
                "{'name':'squatter','schema':%s,'location':'s3://lake/%s/future'}".formatted(Lake.SCHEMA, sales.name());
        root.post(Lake.collection(squatter), inPlaceOfFuture).expect(200);
        root.delete(Lake.url(squatter)).expect(204);

        assertThat(root.post(Lake.collection(squatter), inPlaceOfFuture.replace("squatter", "future"))
                        .expect(403)
                        .message())
                .contains("overlaps");
        assertThat(root.post(Lake.collection(squatter), Lake.definition(sales.child(Kind.TABLE, "future")))
                        .expect(200)
                        .json()
                        .at("/metadata/location")
                        .asText())
                .matches(".*/future-\\w{8}");
        root.post(Lake.collection(squatter), inPlaceOfFuture).expect(200);
    }

    @Test
    void keysThatWouldOutlastTheGrantOrThatHaveNoEndAreHeldBack() {
        rig.grant(new Grant(
                Id.random(),
                user.role(),
                rig.securable(orders),
                TABLE_WRITE_DATA,
                Effect.ALLOW,
                null,
                Instant.now().plusSeconds(600),
                List.of(),
                null));
        assertThat(load(rig.url()).text()).doesNotContain("-keys");

        rig.allow(user, TABLE_WRITE_DATA, orders);
        vend("'s3.access-key-id':'root','s3.secret-access-key':'root-keys'");
        assertThat(load(rig.url()).text()).doesNotContain("-keys");
    }
}
