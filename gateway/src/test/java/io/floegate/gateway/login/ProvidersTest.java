package io.floegate.gateway.login;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.LocalIssuer;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tokens of two identity providers. */
@SuppressWarnings("JavaUtilDate")
class ProvidersTest {
    private static final LocalIssuer CORP = new LocalIssuer();
    private static final LocalIssuer PARTNER = new LocalIssuer();
    private static Rig rig;

    private final Cli root = Cli.as(rig.root());
    private final ObjectPath orders =
            Lake.table(rig.root().catalog(), Lake.namespace(rig.root().catalog(), "sales"), "orders");
    private final String user = Rig.unique("user");
    private final String group = Rig.unique("group");

    @BeforeAll
    static void start() {
        rig = Rig.start(settings -> {
            settings.catalog().put("environment", "prod");
            settings.node()
                    .put(
                            "identity-providers",
                            Map.of(
                                    "corp", CORP.settings(Map.of("group-prefix", "corp/", "cli-client-id", "cli")),
                                    "partner", PARTNER.settings(Map.of("group-prefix", "partner/"))));
        });
    }

    @AfterAll
    static void stop() {
        rig.close();
        CORP.close();
        PARTNER.close();
    }

    private Answer load(String token) {
        return rig.anonymous().bearing(token).get("/v1/prod" + Lake.url(orders));
    }

    private static JsonNode whoIs(String token) {
        return rig.anonymous()
                .bearing(token)
                .get("/api/floegate/v1/whoami")
                .expect(200)
                .json();
    }

    @Test
    void aUserNeedsNoSetUpAndGetsTheGrantsOfTheirGroupsWhichAreRecorded() {
        root.run("grant reader --on %s --to group:corp/%s", orders, group).json();

        load(CORP.token(user, group)).expect(200);
        load(CORP.token(user, "others")).expect(404);
        load(PARTNER.token(user, group)).expect(404);

        JsonNode read = root.run("audit log --principal corp:%s --kind read --outcome allowed", user)
                .json()
                .at("/events/0");
        assertThat(read.get("groups")).hasToString("[\"corp/%s\"]".formatted(group));
    }

    @Test
    void usersAreKeyedByIssuerAndSubjectAndNeverByName() {
        String first = whoIs(CORP.token(user)).get("principal").asText();
        root.run("grant reader --on %s --to principal:%s", orders, first).json();

        load(LocalIssuer.sign(CORP.key(), CORP.claims(user).claim("preferred_username", "married-name")))
                .expect(200);
        String namesake = LocalIssuer.sign(CORP.key(), CORP.claims(user).subject("somebody-else"));
        load(namesake).expect(404);
        assertThat(whoIs(namesake).get("principal").asText()).isEqualTo(first + "-2");
    }

    @Test
    void aLinkedUserIsThePrincipalButCannotTakeItsSecret() {
        User etl = rig.user("etl");
        rig.allow(etl, Privilege.TABLE_READ_DATA, orders);
        load(CORP.token(user)).expect(404);

        root.run("principal link %s --provider corp --subject sub-%s", etl.name(), user)
                .json();
        load(CORP.token(user)).expect(200);
        rig.anonymous()
                .bearing(CORP.token(user))
                .post("/api/management/v1/principals/" + etl.name() + "/rotate", null)
                .expect(403);

        root.run("principal link %s --provider corp --subject sub-%s --undo", etl.name(), user)
                .json();
        load(CORP.token(user)).expect(404);
    }

    @Test
    void aNewKeyIsTakenAtOnceAndAWithdrawnOneIsNoLongerTrusted() {
        String old = CORP.token(user);
        load(old).expect(404);

        CORP.rotate();

        load(CORP.token(user)).expect(404);
        load(old).expect(401);
    }

    @Test
    void aTokenThatIsNotGenuineOrNotForUsIsA401ThatSaysWhy() throws JOSEException {
        var symmetric = new SignedJWT(
                new JWSHeader.Builder(JWSAlgorithm.HS256)
                        .keyID(CORP.key().getKeyID())
                        .build(),
                CORP.claims(user).build());
        symmetric.sign(new MACSigner(CORP.key().toRSAPublicKey().getEncoded()));

        Map.of(
                        LocalIssuer.sign(CORP.key(), CORP.claims(user).audience("another-service")),
                        "audience",
                        new PlainJWT(CORP.claims(user).build()).serialize(),
                        "not signed",
                        symmetric.serialize(),
                        "not signed by",
                        LocalIssuer.sign(PARTNER.key(), CORP.claims(user)),
                        "not signed by",
                        LocalIssuer.sign(CORP.key(), CORP.claims(user).issuer("https://issuer.invalid")),
                        "not issued by",
                        LocalIssuer.sign(CORP.key(), CORP.claims(user).expirationTime(new Date(1000))),
                        "expired",
                        LocalIssuer.sign(CORP.key(), CORP.claims(user).expirationTime(null)),
                        "expiry",
                        LocalIssuer.sign(
                                CORP.key(),
                                CORP.claims(user)
                                        .notBeforeTime(Date.from(Instant.now().plusSeconds(600)))),
                        "not valid yet",
                        LocalIssuer.sign(CORP.key(), CORP.claims(user).claim("_claim_names", Map.of("groups", "src1"))),
                        "groups")
                .forEach((token, cause) ->
                        assertThat(load(token).expect(401).message()).contains(cause));
    }

    @Test
    void aProviderThatIsDownIsA503ThatNamesIt() {
        PARTNER.rotate();
        PARTNER.breakDown();
        try {
            assertThat(load(PARTNER.token(user)).expect(503).message()).contains("identity provider 'partner'");
            load(CORP.token(user)).expect(404);
        } finally {
            PARTNER.recover();
        }
        load(PARTNER.token(user)).expect(404);
    }

    @Test
    void aUsersEnvironmentComesFromAClaimAndOutlastsATokenWithoutIt() {
        root.run("grant reader --on %s --to group:corp/%s", orders, group).json();

        assertThat(load(LocalIssuer.sign(CORP.key(), CORP.claims(user, group).claim("environment", "dev")))
                        .expect(403)
                        .message())
                .contains("another environment");
        load(CORP.token(user, group)).expect(403);
        load(LocalIssuer.sign(CORP.key(), CORP.claims(user, group).claim("environment", "prod")))
                .expect(200);
    }

    @Test
    void aTokenMadeFromAProvidersEndsWithIt() {
        root.run("grant reader --on %s --to group:corp/%s", orders, group).json();

        JsonNode minted = Exchanges.of(rig, CORP.token(user, group), "scope", "reader:" + orders, "lifetime", "8h")
                .expect(200)
                .json();

        assertThat(minted.get("expires_in").asLong()).isBetween(1700L, 1800L);
        load(minted.get("access_token").asText()).expect(200);
    }

    @Test
    void anEngineThatActsForAUserDoesNotShedTheDeniesOfTheirGroups() {
        User engine = rig.user("engine");
        whoIs(CORP.token(user, group));
        root.run("grant PRINCIPAL_IMPERSONATE --on-service --to principal:%s", engine.name())
                .json();
        root.run("grant reader --on %s --to principal:corp:%s", orders, user).json();
        String session = Exchanges.token(Exchanges.asTrino(rig, engine.token(), user));
        load(session).expect(200);

        root.run("deny TABLE_READ_PROPERTIES --on %s --to group:corp/%s", orders, group)
                .json();

        load(session).expect(403);
    }

    @Test
    void neitherAnOlderTokenNorOneWithoutGroupsShedsTheDeniesOfAGroup() {
        Instant now = Instant.now();
        String older = tokenAt(now.minusSeconds(30), List.of("others"));
        whoIs(older);
        root.run("grant reader --on %s --to principal:corp:%s", orders, user).json();
        root.run("deny TABLE_READ_PROPERTIES --on %s --to group:corp/%s", orders, group)
                .json();
        load(older).expect(200);

        load(tokenAt(now.minusSeconds(20), List.of(group))).expect(403);
        load(older).expect(403);
        load(tokenAt(now.minusSeconds(10), null)).expect(403);
        load(tokenAt(now, List.of())).expect(200);
    }

    private String tokenAt(Instant issued, List<String> groups) {
        return LocalIssuer.sign(
                CORP.key(), CORP.claims(user).issueTime(Date.from(issued)).claim("groups", groups));
    }

    @Test
    void aUserWhoIsNamedLikeAPrincipalDoesNotKeepASchedulerFromIt() {
        User release = rig.user("release");
        User scheduler = rig.user("scheduler");
        root.run("grant PRINCIPAL_IMPERSONATE --on-service --to principal:%s", scheduler.name())
                .json();
        whoIs(CORP.token(release.name()));

        String token = Exchanges.token(Exchanges.forPrincipal(rig, scheduler.token(), release.name()));

        assertThat(whoIs(token).get("principal").asText()).isEqualTo(release.name());
        assertThat(Exchanges.error(Exchanges.asTrino(rig, scheduler.token(), release.name())))
                .isEqualTo("unauthorized_client");
    }

    @Test
    void aPersonSignsInByTheDeviceFlowAndStaysSignedIn(@TempDir Path home) {
        var cli = new Cli(
                Map.of("HOME", home.toString(), "FLOEGATE_URL", rig.url().toString()));

        Cli.Result login = cli.run("login");

        assertThat(login.status()).as(login.err()).isZero();
        assertThat(login.err()).contains(CORP.url() + "/verify", "WDJB-MJHT");
        assertThat(cli.run("whoami").json().get("principal").asText()).isEqualTo("corp:dana");
        assertThat(cli.run("whoami").json().get("groups")).hasToString("[\"corp/people\"]");
        assertThat(CORP.server().seen("POST /token").stream()
                        .filter(request -> request.body().contains("refresh_token")))
                .hasSize(1);
    }
}
