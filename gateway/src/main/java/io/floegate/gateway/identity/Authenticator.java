package io.floegate.gateway.identity;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.http.Refusal;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpHeaders;
import java.time.Clock;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads the caller from a request's headers. Owned by the event loop that owns its identity providers. */
public final class Authenticator {
    public static final int JOB_LENGTH = 256;

    /** Ends the message for a token that is genuine, but too old. */
    public static final String EXPIRED = "has expired";

    private static final String BEARER = "Bearer ";

    private final AccessTokens tokens;
    private final Function<String, Future<Caller>> foreign;
    private final Supplier<Future<?>> current;
    private final Clock clock;
    private final @Nullable BadTokens badTokens;

    /** @param current completes once the node's state is fresh enough to allow a read */
    public Authenticator(
            AccessTokens tokens, Function<String, Future<Caller>> foreign, Supplier<Future<?>> current, Clock clock) {
        this(tokens, foreign, current, clock, null);
    }

    /** @param rates absent to let an address send any number of bad tokens */
    public Authenticator(
            AccessTokens tokens,
            Function<String, Future<Caller>> foreign,
            Supplier<Future<?>> current,
            Clock clock,
            @Nullable Rates rates) {
        this.badTokens = rates == null ? null : new BadTokens(rates);
        this.current = current;
        this.tokens = tokens;
        this.foreign = foreign;
        this.clock = clock;
    }

    /** The caller, or a 401. */
    public Future<Caller> authenticate(MultiMap headers) {
        return fromHeaders(headers, token -> Optional.empty());
    }

    private Future<Caller> fromHeaders(MultiMap headers, Function<String, Optional<Future<Caller>>> ownLogin) {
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
        String token = header.substring(BEARER.length()).strip();
        return ownLogin.apply(token)
                .map(holder -> holder.compose(this::unexpired))
                .orElseGet(() -> authenticate(token))
                .map(caller -> caller.inJob(job));
    }

    public Future<Caller> authenticate(String token) {
        return tokens.underOtherKey(token) ? current.get().compose(fresh -> read(token)) : read(token);
    }

    /** As {@link #authenticate(MultiMap)}, but a 429 for a bad token from an address that has sent too many. */
    public Future<Caller> authenticate(MultiMap headers, Supplier<String> address) {
        return authenticate(headers, address, token -> Optional.empty());
    }

    /** @param ownLogin reads the tokens that only the service which is called takes */
    @Internal
    public Future<Caller> authenticate(
            MultiMap headers, Supplier<String> address, Function<String, Optional<Future<Caller>>> ownLogin) {
        Future<Caller> caller = fromHeaders(headers, ownLogin);
        return headers.contains(HttpHeaders.AUTHORIZATION) ? counted(caller, address) : caller;
    }

    public Future<Caller> authenticate(String token, String address) {
        return counted(authenticate(token), () -> address);
    }

    private Future<Caller> counted(Future<Caller> caller, Supplier<String> address) {
        BadTokens bad = badTokens;
        return bad == null || caller.succeeded()
                ? caller
                : caller.recover(failure -> bad.answer(failure, address.get()));
    }

    private Future<Caller> read(String token) {
        if (LineageKeys.isOne(token)) {
            return failedFuture(Refusal.unauthenticated("A lineage key can only report lineage, at /api/v1/lineage"));
        }
        return tokens.read(token)
                .map(Future::succeededFuture)
                .orElseGet(() -> foreign.apply(token))
                .compose(this::unexpired);
    }

    private Future<Caller> unexpired(Caller caller) {
        return clock.instant().isBefore(caller.expiresAt())
                ? succeededFuture(caller)
                : failedFuture(Refusal.unauthenticated("The token " + EXPIRED));
    }
}
