package io.floegate.gateway.upstream;

import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.crypto.ECDSAVerifier;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Effect;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.Tap;
import io.floegate.gateway.harness.User;
import io.floegate.gateway.http.Percent;
import io.floegate.gateway.http.Reply;
import java.net.URI;
import java.text.ParseException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The identity under which each request reaches the upstream. */
@SuppressWarnings("JavaUtilDate")
class UpstreamIdentityTest {
    private static Rig rig;

    @BeforeAll
    static void start() {
        rig = Rig.start(settings -> {
            settings.catalog()
                    .put(
                            "auth",
                            Map.of(
                                    "type",
                                    "signed-jwt",
                                    "audience",
                                    "lake",
                                    "claims",
                                    Map.of("scope", "PRINCIPAL_ROLE:gateway_{capability}", "roles", "{roles}")));
            settings.catalogs()
                    .put(
                            "split",
                            Map.of(
                                    "uri",
                                    settings.tap().uri().toString(),
                                    "auth",
                                    Map.of(
                                            "type",
                                            "oauth2",
                                            "client-id",
                                            "admin",
                                            "client-secret",
                                            "s",
                                            "read",
                                            Map.of("client-id", "reader", "client-secret", "r"),
                                            "commit",
                                            Map.of("scope", "commits"))));
        });
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    private static JWTClaimsSet verified(Tap.Seen request, URI node) {
        try {
            SignedJWT jwt =
                    SignedJWT.parse(request.headers().get("Authorization").substring("Bearer ".length()));
            JWK key = JWKSet.parse(Client.to(node).get("/.well-known/jwks.json").text())
                    .getKeyByKeyId(jwt.getHeader().getKeyID());
            assertThat(key.isPrivate()).isFalse();
            assertThat(jwt.verify(new ECDSAVerifier(key.toECKey()))).isTrue();
            return jwt.getJWTClaimsSet();
        } catch (ParseException | JOSEException e) {
            throw new AssertionError(e);
        }
    }

    @Test
    void withOAuthEachRequestGoesUnderTheNarrowestLogin() {
        rig.tap().reset();
        rig.tap().on("POST /v1/oauth/tokens", request -> {
            Map<String, String> form = Percent.decodeForm(request.body());
            return Answer.of(
                    200, "{'access_token':'%s/%s'}".formatted(form.get("client_id"), form.getOrDefault("scope", "")));
        });
        Client root = rig.root().http().under("/v1/split");

        ObjectPath orders = Lake.table(root, Lake.namespace(root, "sales"), "orders");
        root.get(Lake.url(orders)).expect(200);
        root.get(Lake.collection(orders)).expect(200);
        root.post(Lake.url(orders), Lake.commit(Lake.addSnapshot(1), Lake.setRef("main", 1)))
                .expect(200);
        root.post(Lake.url(orders), Lake.commit(Lake.addSnapshot(2), Lake.SET_PROPERTY))
                .expect(200);
        root.delete(Lake.url(orders)).expect(204);

        Function<Tap.Seen, String> login = request -> request.headers().get("Authorization");
        assertThat(rig.tap().seen("GET .*"))
                .hasSizeGreaterThan(4)
                .extracting(login)
                .containsOnly("Bearer reader/");
        assertThat(rig.tap().seen("(POST|DELETE) /v1/namespaces.*"))
                .extracting(login)
                .containsExactly(
                        "Bearer admin/", "Bearer admin/", "Bearer admin/commits", "Bearer admin/", "Bearer admin/");
    }

    @Test
    void aSignedTokenNamesTheUserTheObjectAndTheCapabilityAndAnyNodePublishesItsKey() {
        Client root = rig.root().catalog();
        ObjectPath orders = Lake.table(root, Lake.namespace(root, "sales"), "orders");
        User etl = rig.user("etl");
        rig.allow(etl, Privilege.TABLE_WRITE_DATA, orders);
        URI otherNode = rig.addNode().url();
        rig.tap().reset();

        etl.catalog().get(Lake.url(orders)).expect(200);
        Answer commit = etl.catalog()
                .with("X-Floegate-Job", "{user} $1")
                .post(Lake.url(orders), Lake.commit(Lake.addSnapshot(1)))
                .expect(200);

        List<JWTClaimsSet> tokens = rig.tap().seen().stream()
                .map(request -> verified(request, otherNode))
                .toList();
        assertThat(tokens)
                .extracting(claims -> claims.getSubject() + " " + claims.getClaim("scope"))
                .containsExactly(
                        etl.name() + " PRINCIPAL_ROLE:gateway_read",
                        "floegate PRINCIPAL_ROLE:gateway_read",
                        etl.name() + " PRINCIPAL_ROLE:gateway_commit");
        assertThat(tokens).allSatisfy(claims -> {
            assertThat(claims.getClaims())
                    .containsEntry("object", orders.toString())
                    .containsEntry("iss", rig.url().toString())
                    .containsEntry("aud", List.of("lake"))
                    .containsEntry("roles", List.of());
            assertThat(claims.getExpirationTime().getTime()
                            - claims.getIssueTime().getTime())
                    .isBetween(1L, 60_000L);
        });
        assertThat(tokens.get(2).getClaims())
                .containsEntry("job", "{user} $1")
                .containsEntry("decision", commit.header(Reply.DECISION_HEADER));
    }

    @Test
    void aSignedTokenEndsWithTheGrantBehindIt() {
        Client root = rig.root().catalog();
        ObjectPath orders = Lake.table(root, Lake.namespace(root, "sales"), "orders");
        User etl = rig.user("etl");
        Grant lasting = rig.allow(etl, Privilege.TABLE_READ_DATA, orders);
        IntStream.range(0, 4).forEach(i -> etl.catalog().get(Lake.url(orders)).expect(200));
        Instant end = Instant.now().plusSeconds(25);
        rig.emit(
                new AccessEvent.Revoked(lasting),
                new AccessEvent.Granted(new Grant(
                        Id.random(),
                        etl.role(),
                        lasting.on(),
                        lasting.privilege(),
                        Effect.ALLOW,
                        null,
                        end,
                        List.of(),
                        null)));
        rig.tap().reset();

        etl.catalog().get(Lake.url(orders)).expect(200);

        assertThat(verified(rig.tap().seen().get(0), rig.url())
                        .getExpirationTime()
                        .toInstant())
                .isBeforeOrEqualTo(end);
    }
}
