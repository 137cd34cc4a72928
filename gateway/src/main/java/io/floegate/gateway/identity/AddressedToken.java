package io.floegate.gateway.identity;

import com.fasterxml.jackson.databind.JsonNode;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import java.text.ParseException;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;

/** The token of an identity provider's reply that is meant for the gateway. Nothing about it has been verified. */
public record AddressedToken(String text, Instant expiresAt) {
    /** Some providers address the access token to the gateway, and others only the ID token. */
    public static Optional<AddressedToken> in(JsonNode reply, String audience) {
        return Stream.of("access_token", "id_token")
                .flatMap(field -> read(reply.path(field).asText(), audience).stream())
                .findFirst();
    }

    @Override
    public String toString() {
        return "a token";
    }

    @SuppressWarnings("JavaUtilDate") // Nimbus gives dates
    private static Optional<AddressedToken> read(String text, String audience) {
        try {
            JWTClaimsSet claims = SignedJWT.parse(text).getJWTClaimsSet();
            return Optional.ofNullable(claims.getExpirationTime())
                    .filter(end -> claims.getAudience().contains(audience))
                    .map(end -> new AddressedToken(text, end.toInstant()));
        } catch (ParseException opaque) {
            return Optional.empty();
        }
    }
}
