package io.floegate.gateway.login;

import static io.vertx.core.Future.succeededFuture;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.model.Id;
import io.floegate.gateway.config.Durations;
import io.floegate.gateway.config.GatewayConfig;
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
import io.floegate.gateway.identity.Login;
import io.floegate.gateway.identity.Rates;
import io.floegate.gateway.operation.Names;
import io.floegate.projections.state.AccessState;
import io.vertx.core.Future;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BinaryOperator;
import java.util.stream.Stream;

/** {@code POST /v1/oauth/tokens}. Owned by one event loop. */
public final class TokenEndpoint {
    private static final String EXCHANGE = "urn:ietf:params:oauth:grant-type:token-exchange";
    private static final String ACCESS_TOKEN = "urn:ietf:params:oauth:token-type:access_token";

    private final Enforcer enforcer;
    private final Holders holders;
    private final JobTokens jobTokens;
    private final AccessTokens tokens;
    private final Rates rates;
    private final GatewayConfig.Tokens settings;
    private final Clock clock;

    public TokenEndpoint(
            Enforcer enforcer,
            Holders holders,
            JobTokens jobTokens,
            AccessTokens tokens,
            Rates rates,
            GatewayConfig.Tokens settings,
            Clock clock) {
        this.enforcer = enforcer;
        this.holders = holders;
        this.jobTokens = jobTokens;
        this.tokens = tokens;
        this.rates = rates;
        this.settings = settings;
        this.clock = clock;
    }

    public Future<Reply> serve(Call call) {
        return EventLoop.attempt(() -> {
                    Map<String, String> form = Percent.decodeForm(call.body().toString());
                    return enforcer.caughtUpForReading()
                            .compose(state -> holder(state, call, form))
                            .compose(holder -> shape(
                                    holder.from(call.peer()),
                                    form,
                                    ClientCredentials.in(call, form).isPresent()));
                })
                .map(this::issue)
                .otherwise(OAuthErrors::reply)
                .map(reply -> reply.with("Cache-Control", "no-store"));
    }

    private Future<Caller> holder(AccessState state, Call call, Map<String, String> form) {
        return switch (form.getOrDefault("grant_type", "")) {
            case "client_credentials" ->
                holders.bySecret(
                        state,
                        ClientCredentials.in(call, form)
                                .orElseThrow(
                                        () -> OAuthErrors.invalidClient("The request has no client id and secret")),
                        call.peer());
            case EXCHANGE -> holders.ofExchange(state, call, form);
            default ->
                throw new Refusal(
                        400, "unsupported_grant_type", "grant_type must be client_credentials or " + EXCHANGE);
        };
    }

    /** Gives the holder's token the roles, the narrowing and the end that were asked for, and never more than it had. */
    private Future<Caller> shape(Caller holder, Map<String, String> form, boolean withSecret) {
        rates.request(holder.principal());
        // A node without Kafka may have missed a sign-out, which a later end would outlast.
        boolean mayRenew = holder.renewable() && (withSecret || !enforcer.servesWithoutKafka());
        AccessState state = enforcer.lastKnown();
        Instant secretEnd = holders.requireGoodStanding(holder, state);
        Scope scope = Scope.parse(form.get("scope"));
        Caller caller = holder.withRoles(scope.roles(state, holder.principal(), holder.roles()));
        String job = form.get("job");
        String lifetime = form.get("lifetime");
        boolean sameObjects = scope.requests().isEmpty()
                || Optional.ofNullable(holder.jobToken())
                        .flatMap(state.logins()::jobToken)
                        .filter(token -> token.scope().equals(scope.objects()))
                        .isPresent();
        if (sameObjects && job == null && lifetime == null) {
            return succeededFuture(mayRenew ? renewed(caller, secretEnd) : caller);
        }
        rates.change(holder.principal());
        Instant wanted = lifetime != null
                ? after(lifetime(lifetime))
                : holder.jobToken() != null ? holder.expiresAt() : after(settings.lifetime());
        return jobTokens.mint(
                caller,
                scope,
                job == null ? null : job(job),
                earlier(wanted, holder.renewable() ? secretEnd : holder.expiresAt()));
    }

    /** It lasts no longer than a sign-out of its login, or of its actor's, would be remembered. */
    private Caller renewed(Caller caller, Instant secretEnd) {
        Duration lifetime = Stream.of(caller, caller.actor())
                .filter(Objects::nonNull)
                .map(Caller::login)
                .filter(Objects::nonNull)
                .map(Login::tokenLifetime)
                .reduce(settings.lifetime(), BinaryOperator.minBy(Comparator.naturalOrder()));
        return caller.ofLogin(Objects.requireNonNullElseGet(caller.login(), () -> new Login(Id.random(), lifetime)))
                .until(earlier(after(lifetime), secretEnd));
    }

    private static Instant earlier(Instant a, Instant b) {
        return a.isBefore(b) ? a : b;
    }

    private Duration lifetime(String text) {
        try {
            Duration asked =
                    text.matches("\\d{1,9}") ? Duration.ofSeconds(Long.parseLong(text)) : Durations.parse(text);
            if (asked.toSeconds() >= 1 && asked.compareTo(settings.maxJobLifetime()) <= 0) {
                return asked;
            }
        } catch (IllegalArgumentException e) {
            throw OAuthErrors.invalidRequest("The lifetime " + e.getMessage());
        }
        throw OAuthErrors.invalidRequest("The lifetime must be from 1 to %d seconds (tokens.max-job-lifetime)"
                .formatted(settings.maxJobLifetime().toSeconds()));
    }

    private static String job(String id) {
        if (id.isBlank() || id.length() > Authenticator.JOB_LENGTH) {
            throw OAuthErrors.invalidRequest("A job's id has 1 to %d characters".formatted(Authenticator.JOB_LENGTH));
        }
        return Names.printable(id);
    }

    /** A JWT counts whole seconds; rounding up keeps a short token as long as it was promised. */
    private Instant after(Duration lifetime) {
        return clock.instant().plus(lifetime).plusMillis(999).truncatedTo(ChronoUnit.SECONDS);
    }

    private Reply issue(Caller caller) {
        ObjectNode body = Json.object()
                .put("access_token", tokens.issue(caller))
                .put("token_type", "bearer")
                .put("issued_token_type", ACCESS_TOKEN)
                .put(
                        "expires_in",
                        Duration.between(clock.instant(), caller.expiresAt()).toSeconds());
        Optional.ofNullable(caller.jobToken())
                .flatMap(enforcer.lastKnown().logins()::jobToken)
                .ifPresent(token -> body.put("job", token.job())
                        .put("expires_at", token.expiresAt().toString()));
        return Reply.json(200, body);
    }
}
