package io.floegate.gateway.login;

import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.PlainJWT;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Rig;
import java.util.stream.Stream;

/** Token exchanges over HTTP. */
final class Exchanges {
    private Exchanges() {}

    static Answer of(Rig rig, String subjectToken, String... more) {
        return rig.anonymous()
                .form(
                        "/v1/oauth/tokens",
                        Stream.concat(
                                        Stream.of(
                                                "grant_type",
                                                "urn:ietf:params:oauth:grant-type:token-exchange",
                                                "subject_token",
                                                subjectToken),
                                        Stream.of(more))
                                .toArray(String[]::new));
    }

    static Answer forPrincipal(Rig rig, String actorToken, String name, String... more) {
        return of(
                rig,
                name,
                Stream.concat(
                                Stream.of(
                                        "subject_token_type",
                                        "urn:floegate:token-type:principal",
                                        "actor_token",
                                        actorToken),
                                Stream.of(more))
                        .toArray(String[]::new));
    }

    static String unsigned(String user) {
        return new PlainJWT(
                        new JWTClaimsSet.Builder().subject(user).issuer("trino").build())
                .serialize();
    }

    static Answer asTrino(Rig rig, String serviceToken, String user) {
        return of(
                rig,
                unsigned(user),
                "subject_token_type",
                "urn:ietf:params:oauth:token-type:jwt",
                "actor_token",
                serviceToken,
                "scope",
                "catalog");
    }

    static String token(Answer answer) {
        return answer.expect(200).json().get("access_token").asText();
    }

    static String error(Answer answer) {
        return answer.expect(400).json().get("error").asText();
    }
}
