package io.floegate.gateway.login;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Ports;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.Tap;
import java.net.URI;
import java.time.Instant;
import java.util.Date;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** An OpenID Connect provider on loopback: discovery, keys that rotate, the device flow and refresh tokens. */
@SuppressWarnings("JavaUtilDate")
final class LocalIssuer implements AutoCloseable {
    static final String AUDIENCE = "floegate";

    private final Tap server = new Tap(URI.create("http://127.0.0.1:" + Ports.closed()));
    private final AtomicInteger polls = new AtomicInteger();
    private volatile RSAKey key = newKey();

    LocalIssuer() {
        recover();
    }

    static RSAKey newKey() {
        try {
            return new RSAKeyGenerator(2048).keyID(Rig.unique("key")).generate();
        } catch (JOSEException e) {
            throw new IllegalStateException(e);
        }
    }

    static String sign(RSAKey key, JWTClaimsSet.Builder claims) {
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

    String url() {
        return server.uri().toString();
    }

    RSAKey key() {
        return key;
    }

    Tap server() {
        return server;
    }

    /** The old key is withdrawn. */
    void rotate() {
        key = newKey();
    }

    JWTClaimsSet.Builder claims(String user, String... groups) {
        return new JWTClaimsSet.Builder()
                .issuer(url())
                .audience(AUDIENCE)
                .subject("sub-" + user)
                .claim("preferred_username", user)
                .claim("groups", List.of(groups))
                .issueTime(new Date())
                .expirationTime(Date.from(Instant.now().plusSeconds(1800)));
    }

    String token(String user, String... groups) {
        return sign(key, claims(user, groups));
    }

    void breakDown() {
        server.on(".*", request -> Answer.of(500, ""));
    }

    void recover() {
        server.reset();
        server.on(
                "GET /.well-known/openid-configuration",
                request -> Answer.of(
                        200,
                        "{'issuer':'%1$s','jwks_uri':'%1$s/keys','token_endpoint':'%1$s/token','device_authorization_endpoint':'%1$s/device'}"
                                .formatted(url())));
        server.on("GET /keys", request -> Answer.of(200, new JWKSet(key).toString()));
        server.on(
                "POST /device",
                request -> Answer.of(
                        200,
                        "{'device_code':'D','user_code':'WDJB-MJHT','verification_uri':'%s/verify','interval':1,'expires_in':60}"
                                .formatted(url())));
        server.on("POST /token", request -> {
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
    }

    @Override
    public void close() {
        server.close();
    }
}
