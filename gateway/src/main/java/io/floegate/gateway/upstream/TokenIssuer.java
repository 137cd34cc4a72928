package io.floegate.gateway.upstream;

import static io.vertx.core.Future.succeededFuture;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.JWSSigner;
import com.nimbusds.jose.Payload;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.crypto.ECDSAVerifier;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.KeyUse;
import com.nimbusds.jose.util.Base64URL;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import io.floegate.eventlog.Internal;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.identity.DerivedKeys;
import io.vertx.core.Future;
import java.math.BigInteger;
import java.net.URI;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.spec.ECFieldFp;
import java.security.spec.ECParameterSpec;
import java.security.spec.ECPrivateKeySpec;
import java.security.spec.ECPublicKeySpec;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import javax.crypto.KeyAgreement;

/** Signs the tokens that upstreams verify, and publishes the key. Every node of a realm derives the same one. Thread-safe. */
public final class TokenIssuer {
    private static final int BITS = 256;

    private final DerivedKeys<ECKey> keys;
    private final JWSSigner signer;
    private final Supplier<URI> publicUrl;
    private final Clock clock;

    public TokenIssuer(DerivedKeys<byte[]> seeds, Supplier<URI> publicUrl, Clock clock) {
        this.keys = seeds.map(seed -> withP256(() -> derive(seed)));
        this.signer = withP256(() -> new ECDSASigner(keys.own()));
        this.publicUrl = publicUrl;
        this.clock = clock;
    }

    /** During a rotation there are several, and an upstream can learn the new one before any node signs with it. */
    public Future<Reply> keys() {
        return succeededFuture(
                Reply.json(200, Json.tree(new JWKSet(List.<JWK>copyOf(keys.accepted())).toJSONObject(true))));
    }

    /** Enough of OpenID Connect's discovery for a server that only verifies tokens. */
    public Future<Reply> discovery() {
        ObjectNode document =
                Json.object().put("issuer", issuer()).put("jwks_uri", issuer() + "/.well-known/jwks.json");
        document.putArray("id_token_signing_alg_values_supported").add(JWSAlgorithm.ES256.getName());
        return succeededFuture(Reply.json(200, document));
    }

    @Internal
    public Instant now() {
        return clock.instant();
    }

    @Internal
    public String sign(JWTClaimsSet.Builder claims) throws JOSEException {
        var token = new SignedJWT(
                new JWSHeader.Builder(JWSAlgorithm.ES256)
                        .type(JOSEObjectType.JWT)
                        .keyID(keys.own().getKeyID())
                        .build(),
                claims.issuer(issuer()).build());
        token.sign(signer);
        return token.serialize();
    }

    private static <T> T withP256(Callable<T> work) {
        try {
            return work.call();
        } catch (Exception e) {
            throw new IllegalStateException("This JVM has no P-256", e);
        }
    }

    private String issuer() {
        return Dialect.withoutEndSlash(publicUrl.get().toString());
    }

    /**
     * The JDK cannot make a public key from a private one. Key agreement with the curve's generator gives its x; of the
     * two points with that x, the right one verifies a signature.
     */
    private static ECKey derive(byte[] seed) throws GeneralSecurityException, JOSEException {
        ECParameterSpec curve = Curve.P_256.toECParameterSpec();
        BigInteger d = new BigInteger(1, seed)
                .mod(curve.getOrder().subtract(BigInteger.ONE))
                .add(BigInteger.ONE);
        var factory = KeyFactory.getInstance("EC");
        var agreement = KeyAgreement.getInstance("ECDH");
        agreement.init(factory.generatePrivate(new ECPrivateKeySpec(d, curve)));
        agreement.doPhase(factory.generatePublic(new ECPublicKeySpec(curve.getGenerator(), curve)), true);
        var x = new BigInteger(1, agreement.generateSecret());
        BigInteger p = ((ECFieldFp) curve.getCurve().getField()).getP();
        BigInteger y = x.pow(3)
                .add(curve.getCurve().getA().multiply(x))
                .add(curve.getCurve().getB())
                .modPow(p.add(BigInteger.ONE).shiftRight(2), p);
        ECKey candidate = keyOf(x, y, d);
        var trial = new JWSObject(new JWSHeader(JWSAlgorithm.ES256), new Payload("trial"));
        trial.sign(new ECDSASigner(candidate));
        return trial.verify(new ECDSAVerifier(candidate.toPublicJWK())) ? candidate : keyOf(x, p.subtract(y), d);
    }

    private static ECKey keyOf(BigInteger x, BigInteger y, BigInteger d) throws JOSEException {
        return new ECKey.Builder(Curve.P_256, encode(x), encode(y))
                .d(encode(d))
                .keyUse(KeyUse.SIGNATURE)
                .algorithm(JWSAlgorithm.ES256)
                .keyIDFromThumbprint()
                .build();
    }

    private static Base64URL encode(BigInteger number) {
        return ECKey.encodeCoordinate(BITS, number);
    }
}
