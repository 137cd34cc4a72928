package io.floegate.gateway.login;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.model.Id;
import io.floegate.gateway.enforce.Enforcer;
import io.floegate.gateway.http.Call;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Percent;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.identity.AccessTokens;
import io.floegate.gateway.identity.Authenticator;
import io.floegate.gateway.identity.Caller;
import io.floegate.projections.state.AccessState;
import io.vertx.core.Future;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;

/** {@code POST /v1/oauth/tokens}. Thread-safe. */
public final class TokenEndpoint {
    private static final String EXCHANGE = "urn:ietf:params:oauth:grant-type:token-exchange";
    private static final String ACCESS_TOKEN = "urn:ietf:params:oauth:token-type:access_token";

    private final Enforcer enforcer;
    private final Authenticator authenticator;
    private final AccessTokens tokens;
    private final SecretCheck secrets;
    private final Duration lifetime;
    private final Clock clock;

    public TokenEndpoint(
            Enforcer enforcer,
            Authenticator authenticator,
            AccessTokens tokens,
            SecretCheck secrets,
            Duration lifetime,
            Clock clock) {
        this.enforcer = enforcer;
        this.authenticator = authenticator;
        this.tokens = tokens;
        this.secrets = secrets;
        this.lifetime = lifetime;
        this.clock = clock;
    }

    public Future<Reply> serve(Call call) {
        return EventLoop.attempt(() -> {
                    Map<String, String> form = Percent.decodeForm(call.body().toString());
                    return switch (form.getOrDefault("grant_type", "")) {
                        case "client_credentials" ->
                            enforcer.caughtUpForReading().compose(state -> logIn(state, call, form));
                        case EXCHANGE -> enforcer.caughtUpForReading().compose(state -> exchange(state, call, form));
                        default ->
                            throw new Refusal(
                                    400,
                                    "unsupported_grant_type",
                                    "grant_type must be client_credentials or " + EXCHANGE);
                    };
                })
                .map(this::issue)
                .otherwise(OAuthErrors::reply)
                .map(reply -> reply.with("Cache-Control", "no-store"));
    }

    private Future<Caller> logIn(AccessState state, Call call, Map<String, String> form) {
        ClientCredentials credentials = ClientCredentials.in(call, form)
                .orElseThrow(() -> OAuthErrors.invalidClient("The request has no client id and secret"));
        return secrets.check(state, credentials, call.address()).map(proof -> {
            Id principal = proof.principal().id();
            return new Caller(
                    principal, proof.secret(), Scopes.roles(state, principal, form.get("scope"), null), expiry(), null);
        });
    }

    /** Iceberg's client renews with its token while that lasts, and with its secret once it has expired. */
    private Future<Caller> exchange(AccessState state, Call call, Map<String, String> form) {
        if (form.containsKey("actor_token")) {
            throw OAuthErrors.invalidRequest("Acting for another principal is not supported");
        }
        Caller old = tokens.read(form.getOrDefault("subject_token", ""))
                .filter(caller -> caller.standsIn(state))
                .orElseThrow(() ->
                        OAuthErrors.invalidGrant("The subject_token is missing, malformed, foreign or withdrawn"));
        Future<Id> secret = ClientCredentials.in(call, form)
                .map(credentials -> secrets.check(state, credentials, call.address())
                        .map(proof -> {
                            if (!proof.principal().id().equals(old.principal())) {
                                throw OAuthErrors.invalidGrant("The subject_token is another principal's");
                            }
                            return proof.secret();
                        }))
                .orElseGet(() -> authenticator
                        .authenticate(requireNonNull(form.get("subject_token")))
                        .map(Caller::secret));
        return secret.map(id -> new Caller(
                old.principal(),
                id,
                Scopes.roles(state, old.principal(), form.get("scope"), old.roles()),
                expiry(),
                null));
    }

    /** A JWT counts whole seconds; rounding up keeps a short token as long as it was promised. */
    private Instant expiry() {
        return clock.instant().plus(lifetime).plusMillis(999).truncatedTo(ChronoUnit.SECONDS);
    }

    private Reply issue(Caller caller) {
        return Reply.json(
                200,
                Json.object()
                        .put("access_token", tokens.issue(caller))
                        .put("token_type", "bearer")
                        .put("issued_token_type", ACCESS_TOKEN)
                        .put(
                                "expires_in",
                                Duration.between(clock.instant(), caller.expiresAt())
                                        .toSeconds()));
    }
}
