package io.floegate.gateway.identity;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSSigner;
import com.nimbusds.jose.JWSVerifier;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.MACVerifier;
import com.nimbusds.jwt.SignedJWT;
import io.floegate.eventlog.model.Id;
import java.text.ParseException;
import java.util.Optional;

/** Issues and verifies the gateway's own tokens: JWTs under a key that every node of the realm derives. Thread-safe. */
public final class AccessTokens {
    private final String issuer;
    private final JWSSigner signer;
    private final JWSVerifier verifier;
    private final Cache<String, Caller> verified =
            Caffeine.newBuilder().maximumSize(50_000).executor(Runnable::run).build();

    public AccessTokens(String realm, byte[] key) {
        this.issuer = "floegate:" + realm;
        try {
            this.signer = new MACSigner(key);
            this.verifier = new MACVerifier(key);
        } catch (JOSEException e) {
            throw new IllegalArgumentException("The token key is too short", e);
        }
    }

    public String issue(Caller caller) {
        var claims = Claims.of(caller).issuer(issuer).jwtID(Id.random().value());
        var token = new SignedJWT(new JWSHeader(JWSAlgorithm.HS256), claims.build());
        try {
            token.sign(signer);
        } catch (JOSEException e) {
            throw new IllegalStateException("Could not sign a token", e);
        }
        return token.serialize();
    }

    /** What the token says, if this realm issued it. It may have expired. */
    public Optional<Caller> read(String token) {
        return Optional.ofNullable(verified.getIfPresent(token)).or(() -> verify(token));
    }

    private Optional<Caller> verify(String token) {
        try {
            SignedJWT jwt = SignedJWT.parse(token);
            if (!JWSAlgorithm.HS256.equals(jwt.getHeader().getAlgorithm())
                    || !jwt.verify(verifier)
                    || !issuer.equals(jwt.getJWTClaimsSet().getIssuer())) {
                return Optional.empty();
            }
            Caller caller = Claims.read(jwt.getJWTClaimsSet());
            verified.put(token, caller);
            return Optional.of(caller);
        } catch (ParseException | JOSEException | RuntimeException e) {
            return Optional.empty();
        }
    }
}
