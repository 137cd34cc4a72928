package io.floegate.gateway.identity;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.floegate.gateway.http.Refusal;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpHeaders;
import java.time.Clock;
import java.util.function.Function;
import java.util.function.Supplier;

/** Reads the caller from a request's headers. Owned by the event loop that owns its identity providers. */
public final class Authenticator {
    public static final int JOB_LENGTH = 256;

    private static final String BEARER = "Bearer ";

    private final AccessTokens tokens;
    private final Function<String, Future<Caller>> foreign;
    private final Supplier<Future<?>> current;
    private final Clock clock;

    /** @param current completes once the node's state is fresh enough to allow a read */
    public Authenticator(
            AccessTokens tokens, Function<String, Future<Caller>> foreign, Supplier<Future<?>> current, Clock clock) {
        this.current = current;
        this.tokens = tokens;
        this.foreign = foreign;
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
        return tokens.underOtherKey(token) ? current.get().compose(fresh -> read(token)) : read(token);
    }

    private Future<Caller> read(String token) {
        return tokens.read(token)
                .map(Future::succeededFuture)
                .orElseGet(() -> foreign.apply(token))
                .compose(caller -> clock.instant().isBefore(caller.expiresAt())
                        ? succeededFuture(caller)
                        : failedFuture(Refusal.unauthenticated("The token has expired")));
    }
}
