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
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Issues and verifies the gateway's own tokens: JWTs under a key that every node of the realm derives. Thread-safe. */
public final class AccessTokens {
    private final String issuer;
    private final DerivedKeys<Key> keys;
    private final Cache<String, Verified> verified =
            Caffeine.newBuilder().maximumSize(50_000).executor(Runnable::run).build();

    private record Key(JWSSigner signer, JWSVerifier verifier) {
        static Key of(byte[] bytes) {
            try {
                return new Key(new MACSigner(bytes), new MACVerifier(bytes));
            } catch (JOSEException e) {
                throw new IllegalArgumentException("The token key is too short", e);
            }
        }
    }

    /** @param otherKey absent under this node's own key, whose retirement stops the whole node */
    private record Verified(Caller caller, @Nullable Key otherKey) {}

    public AccessTokens(String realm, DerivedKeys<byte[]> keys) {
        this.issuer = "floegate:" + realm;
        this.keys = keys.map(Key::of);
    }

    public String issue(Caller caller) {
        var claims = Claims.of(caller).issuer(issuer).jwtID(Id.random().value());
        var token = new SignedJWT(new JWSHeader(JWSAlgorithm.HS256), claims.build());
        try {
            token.sign(keys.own().signer());
        } catch (JOSEException e) {
            throw new IllegalStateException("Could not sign a token", e);
        }
        return token.serialize();
    }

    /** What the token says, if this realm issued it. It may have expired. */
    public Optional<Caller> read(String token) {
        return find(token)
                .filter(found -> found.otherKey() == null || keys.accepted().contains(found.otherKey()))
                .map(Verified::caller);
    }

    /** Whether the token is under a key that may have been retired without this node's knowing yet. */
    boolean underOtherKey(String token) {
        return keys.several() && find(token).map(Verified::otherKey).isPresent();
    }

    private Optional<Verified> find(String token) {
        return Optional.ofNullable(verified.getIfPresent(token)).or(() -> verify(token));
    }

    private Optional<Verified> verify(String token) {
        try {
            SignedJWT jwt = SignedJWT.parse(token);
            if (!JWSAlgorithm.HS256.equals(jwt.getHeader().getAlgorithm())
                    || !issuer.equals(jwt.getJWTClaimsSet().getIssuer())) {
                return Optional.empty();
            }
            for (Key key : Stream.concat(Stream.of(keys.own()), keys.accepted().stream())
                    .distinct()
                    .toList()) {
                if (jwt.verify(key.verifier())) {
                    var found = new Verified(Claims.read(jwt.getJWTClaimsSet()), key.equals(keys.own()) ? null : key);
                    verified.put(token, found);
                    return Optional.of(found);
                }
            }
            return Optional.empty();
        } catch (ParseException | JOSEException | RuntimeException e) {
            return Optional.empty();
        }
    }
}
