package io.floegate.gateway.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import io.floegate.gateway.http.Percent;
import java.net.URI;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.time.Instant;
import java.util.Base64;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** An OpenID Connect provider on loopback: discovery, keys that rotate, the device flow, the code flow with PKCE, and refresh tokens. */
@SuppressWarnings("JavaUtilDate")
public final class LocalIssuer implements AutoCloseable {
    public static final String AUDIENCE = "floegate";

    private final Tap server = new Tap(URI.create("http://127.0.0.1:" + Ports.closed()));
    private final AtomicInteger polls = new AtomicInteger();
    private volatile RSAKey key = newKey();

    public LocalIssuer() {
        recover();
    }

    public static RSAKey newKey() {
        try {
            return new RSAKeyGenerator(2048).keyID(Rig.unique("key")).generate();
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
    }

    public static String sign(RSAKey key, JWTClaimsSet.Builder claims) {
        try {
            var jwt = new SignedJWT(
                    new JWSHeader.Builder(JWSAlgorithm.RS256)
                            .keyID(key.getKeyID())
                            .build(),
                    claims.build());
            jwt.sign(new RSASSASigner(key));
            return jwt.serialize();
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
    }

    public String url() {
        return server.uri().toString();
    }

    /** Its entry under {@code identity-providers}, with these keys too. */
    public Map<String, String> settings(Map<String, String> more) {
        var all = new HashMap<>(more);
        all.putAll(Map.of("issuer", url(), "audience", AUDIENCE));
        return all;
    }

    public RSAKey key() {
        return key;
    }

    public Tap server() {
        return server;
    }

    /** The old key is withdrawn. */
    public void rotate() {
        key = newKey();
    }

    public JWTClaimsSet.Builder claims(String user, String... groups) {
        return new JWTClaimsSet.Builder()
                .issuer(url())
                .audience(AUDIENCE)
                .subject("sub-" + user)
                .claim("preferred_username", user)
                .claim("groups", List.of(groups))
                .jwtID(Rig.unique("token"))
                .issueTime(new Date())
                .expirationTime(Date.from(Instant.now().plusSeconds(1800)));
    }

    public String token(String user, String... groups) {
        return sign(key, claims(user, groups));
    }

    public void breakDown() {
        server.on(".*", request -> Answer.of(500, ""));
    }

    public void recover() {
        server.reset();
        server.on(
                "GET /.well-known/openid-configuration",
                request -> Answer.of(
                        200,
                        "{'issuer':'%1$s','jwks_uri':'%1$s/keys','authorization_endpoint':'%1$s/authorize','token_endpoint':'%1$s/token','device_authorization_endpoint':'%1$s/device','revocation_endpoint':'%1$s/revoke'}"
                                .formatted(url())));
        server.on("POST /revoke", request -> Answer.of(200, ""));
        server.on("GET /keys", request -> Answer.of(200, new JWKSet(key).toString()));
        server.on(
                "POST /device",
                request -> Answer.of(
                        200,
                        "{'device_code':'D','user_code':'WDJB-MJHT','verification_uri':'%s/verify','interval':1,'expires_in':60}"
                                .formatted(url())));
        server.on("POST /token", request -> {
            if (request.body().contains("authorization_code")) {
                return redeem(request);
            }
            boolean refresh = request.body().contains("refresh_token=R");
            if (!refresh && polls.incrementAndGet() == 1) {
                return Answer.of(400, "{'error':'authorization_pending'}");
            }
            // The first token is about to expire, and only the ID token is addressed to the gateway.
            String idToken = sign(
                    key,
                    claims("dana", "people")
                            .expirationTime(Date.from(Instant.now().plusSeconds(refresh ? 1800 : 25))));
            return Answer.of(200, "{'access_token':'opaque','id_token':'%s','refresh_token':'R'}".formatted(idToken));
        });
        server.on("GET /authorize.*", this::authorize);
    }

    /** Whoever comes is taken for dana. The code holds what its redemption must match. */
    private Answer authorize(Tap.Seen request) {
        Map<String, String> query =
                Percent.decodeForm(URI.create(request.target()).getRawQuery());
        String code = query.get("code_challenge_method") + query.get("code_challenge") + query.get("redirect_uri");
        return Answer.of(302, "")
                .with(
                        "Location",
                        query.get("redirect_uri") + "?"
                                + Percent.encodeForm(Map.of("state", query.get("state"), "code", code)));
    }

    private Answer redeem(Tap.Seen request) {
        Map<String, String> form = Percent.decodeForm(request.body());
        String challenge = challengeOf(form.get("code_verifier"));
        return form.get("code").equals("S256" + challenge + form.get("redirect_uri"))
                ? Answer.of(200, "{'access_token':'%s','refresh_token':'R'}".formatted(token("dana", "people")))
                : Answer.of(
                        400,
                        "{'error':'invalid_grant','error_description':'%s'}"
                                .formatted(request.headers().get("Authorization")));
    }

    private static String challengeOf(String verifier) {
        try {
            return Base64.getUrlEncoder()
                    .withoutPadding()
                    .encodeToString(MessageDigest.getInstance("SHA-256").digest(verifier.getBytes(UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        server.close();
    }
}
