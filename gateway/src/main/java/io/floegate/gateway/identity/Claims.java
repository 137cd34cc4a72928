package io.floegate.gateway.identity;

import static java.util.Objects.requireNonNull;

import com.nimbusds.jwt.JWTClaimsSet;
import io.floegate.eventlog.model.Id;
import java.text.ParseException;
import java.time.Duration;
import java.util.Date;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A caller as the claims of a JWT, and back. An actor is nested in {@code act}, as RFC 8693 has it. */
@SuppressWarnings("JavaUtilDate") // Nimbus takes dates
final class Claims {
    private Claims() {}

    static JWTClaimsSet.Builder of(Caller caller) {
        var claims = new JWTClaimsSet.Builder()
                .subject(caller.principal().value())
                .expirationTime(Date.from(caller.expiresAt()))
                .claim(
                        "roles",
                        caller.roles() == null
                                ? null
                                : caller.roles().stream().map(Id::value).toList())
                .claim(
                        "job_token",
                        caller.jobToken() == null ? null : caller.jobToken().value());
        Optional.ofNullable(caller.login())
                .ifPresent(login -> claims.claim("sid", login.id().value())
                        .claim("token_lifetime", login.tokenLifetime().toMillis()));
        if (caller.origin() instanceof Caller.BySecret proof) {
            return claims.claim("secret", proof.secret().value());
        }
        if (caller.origin() instanceof Caller.ByProvider proof) {
            return claims.claim("identity", proof.identity().value())
                    .claim("groups", proof.groups())
                    .claim("environment", proof.environment());
        }
        return claims.claim("act", of(requireNonNull(caller.actor())).build().toJSONObject());
    }

    static Caller read(JWTClaimsSet claims) throws ParseException {
        List<String> roles = claims.getStringListClaim("roles");
        String jobToken = claims.getStringClaim("job_token");

        return new Caller(
                        new Id(claims.getSubject()),
                        origin(claims),
                        roles == null ? null : roles.stream().map(Id::new).toList(),
                        claims.getExpirationTime().toInstant(),
                        jobToken == null ? null : new Id(jobToken),
                        Caller.Declared.NOTHING)
                .ofLogin(login(claims));
    }

    private static @Nullable Login login(JWTClaimsSet claims) throws ParseException {
        if (claims.getClaim("sid") != null) {
            return new Login(
                    new Id(claims.getStringClaim("sid")), Duration.ofMillis(claims.getLongClaim("token_lifetime")));
        }
        return claims.getJWTID() == null ? null : Login.of(new Id(claims.getJWTID()));
    }

    private static Caller.Origin origin(JWTClaimsSet claims) throws ParseException {
        if (claims.getClaim("act") != null) {
            return new Caller.ByActor(read(JWTClaimsSet.parse(claims.getJSONObjectClaim("act"))));
        }
        return claims.getClaim("identity") != null
                ? new Caller.ByProvider(
                        new Id(claims.getStringClaim("identity")),
                        claims.getStringListClaim("groups"),
                        claims.getStringClaim("environment"))
                : new Caller.BySecret(new Id(claims.getStringClaim("secret")));
    }
}
