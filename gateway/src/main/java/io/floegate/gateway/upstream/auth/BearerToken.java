package io.floegate.gateway.upstream.auth;

import io.vertx.core.http.HttpHeaders;
import java.util.List;
import java.util.Optional;

/**
 * A credential that is the same for every request.
 *
 * @param token absent for an upstream that takes no login
 */
record BearerToken(Optional<String> token) implements Credential {
    @Override
    public void authorize(Request request) {
        token.ifPresent(value -> request.headers().set(HttpHeaders.AUTHORIZATION, "Bearer " + value));
    }

    @Override
    public List<String> secrets() {
        return token.stream().toList();
    }

    @Override
    public String toString() {
        return "a bearer token";
    }
}
