package io.floegate.gateway.identity;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.floegate.gateway.http.Refusal;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpHeaders;
import java.time.Clock;
import java.util.Optional;

/** Reads the caller from a request's headers. Thread-safe. */
public final class Authenticator {
    private static final String BEARER = "Bearer ";
    private static final int JOB_LENGTH = 256;

    private final AccessTokens tokens;
    private final Clock clock;

    public Authenticator(AccessTokens tokens, Clock clock) {
        this.tokens = tokens;
        this.clock = clock;
    }

    /** The caller, or a 401. */
    public Future<Caller> authenticate(MultiMap headers) {
        String header = headers.get(HttpHeaders.AUTHORIZATION);
        if (header == null || !header.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
            return failedFuture(
                    Refusal.unauthenticated("The request has no bearer token; get one from v1/oauth/tokens"));
        }
        String job = headers.get("X-Floegate-Job");
        if (job != null && job.length() > JOB_LENGTH) {
            return failedFuture(
                    Refusal.badRequest("X-Floegate-Job is longer than %d characters".formatted(JOB_LENGTH)));
        }
        return authenticate(header.substring(BEARER.length()).strip()).map(caller -> caller.inJob(job));
    }

    public Future<Caller> authenticate(String token) {
        Optional<Caller> caller = tokens.read(token);
        if (caller.isEmpty()) {
            return failedFuture(Refusal.unauthenticated("The token is malformed, or was not issued for this realm"));
        }
        return clock.instant().isBefore(caller.get().expiresAt())
                ? succeededFuture(caller.get())
                : failedFuture(Refusal.unauthenticated("The token has expired"));
    }
}
