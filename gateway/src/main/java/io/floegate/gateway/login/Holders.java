package io.floegate.gateway.login;

import static io.vertx.core.Future.failedFuture;

import com.nimbusds.jwt.PlainJWT;
import io.floegate.eventlog.model.Action;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Peer;
import io.floegate.eventlog.model.Principal;
import io.floegate.eventlog.model.Subject;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.enforce.Enforcer;
import io.floegate.gateway.enforce.Recorder;
import io.floegate.gateway.http.Call;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.identity.AccessTokens;
import io.floegate.gateway.identity.Authenticator;
import io.floegate.gateway.identity.Caller;
import io.floegate.gateway.identity.Rates;
import io.floegate.projections.state.AccessState;
import io.vertx.core.Future;
import java.text.ParseException;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;

/** Resolves the subject of a token exchange: the subject token's holder, or the principal that an actor impersonates. */
public final class Holders {
    /** A subject token that is just a principal's name. */
    private static final String BY_NAME = "urn:floegate:token-type:principal";

    private final Authenticator authenticator;
    private final AccessTokens tokens;
    private final SecretCheck secrets;
    private final FirstLogins firstLogins;
    private final Enforcer enforcer;
    private final Recorder recorder;
    private final Rates rates;
    private final Collection<String> providerNames;

    public Holders(
            Authenticator authenticator,
            AccessTokens tokens,
            SecretCheck secrets,
            FirstLogins firstLogins,
            Enforcer enforcer,
            Recorder recorder,
            Rates rates,
            Collection<String> providerNames) {
        this.authenticator = authenticator;
        this.tokens = tokens;
        this.secrets = secrets;
        this.firstLogins = firstLogins;
        this.enforcer = enforcer;
        this.recorder = recorder;
        this.rates = rates;
        this.providerNames = List.copyOf(providerNames);
    }

    Future<Caller> bySecret(AccessState state, ClientCredentials credentials, Peer peer) {
        // It has no end of its own yet: the token that is issued gets one.
        return secrets.check(state, credentials, peer, firstLogins)
                .map(proof ->
                        Caller.of(proof.principal().id(), new Caller.BySecret(proof.secret()), null, Need.FOREVER));
    }

    Future<Caller> ofExchange(AccessState state, Call call, Map<String, String> form) {
        String subject = form.getOrDefault("subject_token", "");
        boolean exact = BY_NAME.equals(form.get("subject_token_type"));
        Optional<String> name = exact ? Optional.of(subject) : unsignedSubject(subject);
        String actorToken = form.get("actor_token");
        if (name.isEmpty() || actorToken == null) {
            return proven(state, call, form, subject);
        }
        return proven(state, call, form, actorToken)
                .compose(actor -> actingFor(state, actor.from(call.peer()), name.get(), exact));
    }

    /** Iceberg's client shows a token while that lasts, and adds its secret once the token has expired. */
    private Future<Caller> proven(AccessState state, Call call, Map<String, String> form, String token) {
        Optional<Caller> own = tokens.read(token);
        Optional<ClientCredentials> credentials = ClientCredentials.in(call, form);
        if (own.isPresent() && !own.get().standsIn(state)) {
            throw OAuthErrors.invalidGrant(own.get().endIn(state));
        }
        if (own.filter(Caller::renewable).isPresent() && credentials.isPresent()) {
            Caller old = own.get();
            return bySecret(state, credentials.get(), call.peer()).map(client -> {
                if (!client.principal()
                        .equals(Objects.requireNonNullElse(old.actor(), old).principal())) {
                    throw OAuthErrors.invalidGrant("The token is another principal's");
                }
                requireGoodStanding(client.from(call.peer()), state);
                return old;
            });
        }
        return authenticator
                .authenticate(token, call.address())
                .recover(failure -> failedFuture(
                        own.isEmpty() && failure instanceof Refusal refusal
                                ? OAuthErrors.invalidGrant(refusal.message())
                                : failure));
    }

    /**
     * Refuses a genuine login of a principal that is disabled or stopped, or with a secret that has expired, and records that.
     *
     * @return when the secret ends on which the caller rests
     */
    Instant requireGoodStanding(Caller caller, AccessState state) {
        Peer peer = Objects.requireNonNull(caller.peer());
        Subject subject = caller.subjectIn(state);
        Instant end = caller.secretEndIn(state).orElse(Instant.MAX);
        Optional<Principal> principal = state.principals().get(subject.principal());
        if (state.logins().stops(subject)) {
            boolean disabled = state.logins().disabled(subject.principal());
            recorder.loginFailed(
                    principal, peer, disabled ? "the principal is disabled" : "the principal or its job was stopped");
            throw OAuthErrors.invalidGrant(
                    disabled ? "The principal is disabled" : "The principal or its job was stopped");
        }
        if (!end.isAfter(enforcer.now())) {
            recorder.loginFailed(principal, peer, "the secret has expired");
            throw OAuthErrors.invalidClient("The secret expired at %s: an administrator can reset it".formatted(end));
        }
        return end;
    }

    /** One answer for a name that is unknown and for one that the actor may not take. */
    private Future<Caller> actingFor(AccessState state, Caller actor, String name, boolean exact) {
        rates.request(actor.principal());
        Refusal refused = Refusal.forbidden(
                "%s may not act for '%.200s': that takes PRINCIPAL_IMPERSONATE on an existing principal"
                        .formatted(actor.subjectIn(state).name(), name));
        if (actor.actor() != null) {
            throw refused;
        }
        Caller holder = Caller.of(
                        (exact ? state.principals().named(name) : principalNamed(state, name))
                                .orElseThrow(() -> refused)
                                .id(),
                        new Caller.ByActor(actor),
                        null,
                        actor.expiresAt())
                .from(actor.peer());
        return enforcer.decide(holder, Action.reading("actForPrincipal", Target.of(ObjectPath.SERVICE, Need.SEE)))
                .compose(ruling -> recorder.permit(ruling, List.of()))
                .map(holder)
                .recover(failure -> failedFuture(
                        failure instanceof Refusal refusal && refusal.status() == 403 ? refused : failure));
    }

    /** Engines know users by their bare names, which the gateway prefixes with their provider's. Two matches are none. */
    private Optional<Principal> principalNamed(AccessState state, String name) {
        List<Principal> matches = Stream.concat(
                        Stream.of(name), providerNames.stream().map(provider -> provider + ":" + name))
                .flatMap(spelling -> state.principals().named(spelling).stream())
                .toList();
        return matches.size() == 1 ? Optional.of(matches.get(0)) : Optional.empty();
    }

    /** Trino names its user in a JWT that it does not sign. */
    private static Optional<String> unsignedSubject(String token) {
        try {
            return Optional.ofNullable(PlainJWT.parse(token).getJWTClaimsSet().getSubject());
        } catch (ParseException | RuntimeException e) {
            return Optional.empty();
        }
    }
}
