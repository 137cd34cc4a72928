package io.floegate.gateway.login;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.floegate.eventlog.event.AccessEvent.Granted;
import io.floegate.eventlog.event.AccessEvent.RoleAssigned;
import io.floegate.eventlog.event.AccessEvent.RoleCreated;
import io.floegate.eventlog.model.Effect;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Role;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Logging in, in the forms that engines use. Tokens last five seconds here. */
class TokenEndpointTest {
    private static final String TOKENS = "/v1/oauth/tokens";
    private static final String EXCHANGE = "urn:ietf:params:oauth:grant-type:token-exchange";
    private static Rig rig;

    private final User etl = rig.user("etl");

    @BeforeAll
    static void start() {
        rig = Rig.start(settings -> settings.node().put("tokens", Map.of("lifetime", "5s")));
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    private static Client basic(String id, String secret) {
        return rig.anonymous()
                .with(
                        "Authorization",
                        "Basic " + Base64.getEncoder().encodeToString((id + ":" + secret).getBytes(UTF_8)));
    }

    private static Answer exchange(Client client, String token, String scope) {
        return client.form(
                TOKENS,
                "grant_type",
                EXCHANGE,
                "subject_token",
                token,
                "subject_token_type",
                "urn:ietf:params:oauth:token-type:access_token",
                "scope",
                scope);
    }

    private static String tokenOf(Answer answer) {
        return answer.expect(200).json().get("access_token").asText();
    }

    private static void assertError(Answer answer, int status, String code) {
        assertThat(answer.expect(status).json().get("error").asText()).isEqualTo(code);
    }

    private static int status(String token, String path) {
        return rig.anonymous().bearing(token).get(path).status();
    }

    private Answer logIn(String scope) {
        return basic(etl.name(), etl.secret()).form(TOKENS, "grant_type", "client_credentials", "scope", scope);
    }

    /** Gives etl a principal role that holds a grant. */
    private Role role(Privilege privilege, Effect effect, ObjectPath on) {
        Role role = Role.named(null, Rig.unique("role"), Instant.now());
        Role holder = Role.named(Rig.CATALOG, role.name(), Instant.now());
        rig.emit(
                new RoleCreated(role),
                new RoleCreated(holder),
                new RoleAssigned(holder.id(), Grantee.role(role.id())),
                new RoleAssigned(role.id(), Grantee.principal(etl.id())),
                new Granted(new Grant(
                        Id.random(), holder.id(), rig.securable(on), privilege, effect, null, null, List.of(), null)));
        return role;
    }

    @Test
    void credentialsAreTakenFromTheFormOrABasicHeaderEvenBesideAStaleBearer() {
        Answer answer = rig.anonymous()
                .bearing("stale")
                .form(
                        "/api/catalog/v1/oauth/tokens",
                        "grant_type",
                        "client_credentials",
                        "client_id",
                        etl.name(),
                        "client_secret",
                        etl.secret(),
                        "scope",
                        "catalog");

        assertThat(answer.header("Cache-Control")).isEqualTo("no-store");
        assertThat(answer.json().get("expires_in").asInt()).isEqualTo(5);
        assertThat(status(tokenOf(answer), "/v1/config")).isEqualTo(200);
        assertThat(status(tokenOf(logIn("PRINCIPAL_ROLE:ALL")), "/v1/config")).isEqualTo(200);
        assertThat(status(tokenOf(logIn("sign")), "/v1/config")).isEqualTo(200);
    }

    @Test
    void aWrongSecretAndAnUnknownClientGetTheSameAnswerAndAreRecorded() {
        Answer wrong = basic(etl.name(), "guess").form(TOKENS, "grant_type", "client_credentials");
        Answer unknown = basic(etl.secret(), "guess").form(TOKENS, "grant_type", "client_credentials");

        assertError(wrong, 401, "invalid_client");
        assertThat(unknown.text()).isEqualTo(wrong.text());
        assertError(rig.anonymous().form(TOKENS, "grant_type", "password"), 400, "unsupported_grant_type");
        await().untilAsserted(() -> assertThat(rig.reads().toString())
                .contains("principal=" + etl.name() + ",", "principal=null")
                .doesNotContain(etl.secret()));
    }

    @Test
    void repeatedFailuresSlowTriesDownButNeverLockTheOwnerOut() {
        for (int i = 0; i < 7; i++) {
            assertError(
                    basic(etl.name(), "guess" + i).form(TOKENS, "grant_type", "client_credentials"),
                    401,
                    "invalid_client");
        }

        logIn("catalog").expect(200);
        assertThat(IntStream.of(4, 5, 6, 9, 1000)
                        .mapToObj(SecretCheck::delayAfter)
                        .map(Duration::toMillis))
                .containsExactly(0L, 125L, 250L, 2000L, 2000L);
    }

    @Test
    void aScopeActivatesOnlyTheNamedRolesButShedsNoDeny() {
        ObjectPath first = Lake.namespace(rig.root().catalog(), "first");
        ObjectPath second = Lake.namespace(rig.root().catalog(), "second");
        Role one = role(Privilege.NAMESPACE_READ_PROPERTIES, Effect.ALLOW, first);
        role(Privilege.NAMESPACE_READ_PROPERTIES, Effect.ALLOW, second);
        String narrow = tokenOf(logIn("PRINCIPAL_ROLE:" + one.name()));

        assertThat(status(narrow, "/v1/prod" + Lake.url(first))).isEqualTo(200);
        assertThat(status(narrow, "/v1/prod" + Lake.url(second))).isEqualTo(404);
        assertThat(status(tokenOf(exchange(rig.anonymous(), narrow, "catalog")), "/v1/prod" + Lake.url(second)))
                .isEqualTo(404);
        assertError(exchange(rig.anonymous(), narrow, "PRINCIPAL_ROLE:ALL"), 400, "invalid_scope");
        assertError(logIn("PRINCIPAL_ROLE:service_admin"), 400, "invalid_scope");

        Role denying = role(Privilege.NAMESPACE_READ_PROPERTIES, Effect.DENY, first);
        assertError(exchange(rig.anonymous(), narrow, "PRINCIPAL_ROLE:" + denying.name()), 400, "invalid_scope");
        assertThat(status(narrow, "/v1/prod" + Lake.url(first))).isIn(403, 404);
    }

    @Test
    void anExpiredTokenIsA401AndIsRenewedOnlyWithItsOwnersSecret() {
        User other = rig.user("other");
        rig.clock().skip(Duration.ofSeconds(7));
        try {
            assertThat(status(etl.token(), "/v1/config")).isEqualTo(401);
            assertError(exchange(etl.http(), etl.token(), "catalog"), 401, "invalid_client");
            assertError(exchange(basic(other.name(), other.secret()), etl.token(), "catalog"), 400, "invalid_grant");
            assertThat(status(tokenOf(exchange(basic(etl.name(), etl.secret()), etl.token(), "catalog")), "/v1/config"))
                    .isEqualTo(200);
        } finally {
            rig.clock().skip(Duration.ofSeconds(-7));
        }
    }

    @Test
    void forgedAndForeignTokensAre401() {
        String[] parts = etl.token().split("\\.", -1);
        String unsigned = Base64.getUrlEncoder().withoutPadding().encodeToString("{\"alg\":\"none\"}".getBytes(UTF_8))
                + "." + parts[1] + ".";
        String swapped = parts[0] + "." + rig.root().token().split("\\.", -1)[1] + "." + parts[2];

        for (String token :
                List.of("junk", unsigned, swapped, Rig.shared().root().token())) {
            assertThat(status(token, "/v1/config")).isEqualTo(401);
            assertError(exchange(rig.anonymous(), token, "catalog"), 400, "invalid_grant");
        }
    }

    @Test
    void icebergsClientOutlivesItsTokenFourTimesOver() throws IOException {
        rig.allow(etl, Privilege.NAMESPACE_LIST, Lake.CATALOG);
        try (RESTCatalog catalog = etl.iceberg()) {
            await().during(Duration.ofSeconds(20))
                    .atMost(Duration.ofSeconds(60))
                    .untilAsserted(() -> assertThat(catalog.listNamespaces()).isNotNull());
        }
    }
}
