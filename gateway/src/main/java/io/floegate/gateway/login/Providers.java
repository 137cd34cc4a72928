package io.floegate.gateway.login;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jwt.SignedJWT;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Identity;
import io.floegate.eventlog.model.Principal;
import io.floegate.eventlog.model.Version;
import io.floegate.gateway.api.PrincipalEndpoints;
import io.floegate.gateway.api.PrincipalEndpoints.ProviderList;
import io.floegate.gateway.api.PrincipalEndpoints.ProviderView;
import io.floegate.gateway.config.ProviderConfig;
import io.floegate.gateway.config.Secret;
import io.floegate.gateway.enforce.Administration;
import io.floegate.gateway.enforce.Enforcer;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.identity.Caller;
import io.floegate.gateway.identity.Login;
import io.floegate.projections.state.AccessState;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.text.ParseException;
import java.time.Clock;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;

/**
 * Takes the tokens of identity providers. A user who is seen for the first time becomes a principal without rights, so
 * that grants, stops and the audit log can name them. Owned by one event loop.
 */
public final class Providers {
    private static final int ISSUER_SHOWN = 200;

    private final Map<String, Source> byIssuer = new TreeMap<>();
    private final Cache<String, Verified> verified =
            Caffeine.newBuilder().maximumSize(10_000).executor(Runnable::run).build();
    private final Enforcer enforcer;
    private final Administration administration;
    private final Clock clock;

    private record Source(ProviderConfig config, ProviderKeys keys) {}

    private record Verified(ProviderToken token, ProviderKeys source, JWKSet keys) {}

    public Providers(
            Vertx vertx,
            Collection<ProviderConfig> providers,
            Enforcer enforcer,
            Administration administration,
            Clock clock) {
        providers.forEach(provider -> byIssuer.put(
                provider.issuer().toString(), new Source(provider, new ProviderKeys(vertx, provider, clock))));
        this.enforcer = enforcer;
        this.administration = administration;
        this.clock = clock;
    }

    public Future<Caller> authenticate(String token) {
        Verified known = verified.getIfPresent(token);
        return (known != null && known.source().stillTrusts(known.keys())
                        ? succeededFuture(known.token())
                        : verify(token))
                .compose(this::callerOf);
    }

    /** What {@code floegate login} needs to know. None of it is secret. */
    public Future<Reply> describe() {
        List<ProviderView> offered = byIssuer.values().stream()
                .map(Source::config)
                .filter(provider -> provider.cliClientId() != null)
                .map(provider -> new ProviderView(
                        provider.name(),
                        provider.issuer().toString(),
                        provider.audienceFor(requireNonNull(provider.cliClientId())),
                        requireNonNull(provider.cliClientId()),
                        provider.cliScope(),
                        Optional.ofNullable(provider.cliClientSecret())
                                .map(Secret::reveal)
                                .orElse(null)))
                .toList();
        return succeededFuture(PrincipalEndpoints.LIST_PROVIDERS.reply(new ProviderList(offered)));
    }

    private Future<ProviderToken> verify(String token) {
        SignedJWT jwt;
        String issuer;
        try {
            jwt = SignedJWT.parse(token);
            issuer = Objects.requireNonNullElse(jwt.getJWTClaimsSet().getIssuer(), "");
        } catch (ParseException | RuntimeException e) {
            return failedFuture(Refusal.unauthenticated("The token is malformed, or is not signed"));
        }
        Source source = byIssuer.get(issuer);
        if (source == null) {
            return failedFuture(Refusal.unauthenticated(
                    "The token was not issued by this realm, or by one of its identity providers: its issuer is '%s'"
                            .formatted(shown(issuer))));
        }
        return source.keys().including(jwt.getHeader().getKeyID()).map(keys -> {
            ProviderToken checked = ProviderToken.verify(jwt, source.config(), keys, clock.instant());
            verified.put(token, new Verified(checked, source.keys(), keys));
            return checked;
        });
    }

    /** Anybody can write an issuer, and the refusal goes into logs. */
    private static String shown(String issuer) {
        String start = issuer.length() > ISSUER_SHOWN ? issuer.substring(0, ISSUER_SHOWN) + "..." : issuer;
        return start.replaceAll("[^\\w:/.@%~+=-]", "?");
    }

    private Future<Caller> callerOf(ProviderToken token) {
        AccessState known = enforcer.lastKnown();
        Future<AccessState> state =
                isOnRecord(known, token) ? succeededFuture(known) : administration.note(latest -> news(latest, token));
        return state.map(settled -> {
            Identity identity = settled.logins()
                    .identityOf(token.user())
                    .orElseThrow(() -> Refusal.unauthenticated("The user's principal has just been deleted"));
            return Caller.of(
                            identity.principal(),
                            new Caller.ByProvider(identity.id(), token.groups(), token.environment()),
                            null,
                            token.expiresAt())
                    .ofLogin(Login.of(token.login()));
        });
    }

    /** A user can often choose a token without the claim of groups, so such a one leaves the known groups, and their denies. */
    private static boolean isOnRecord(AccessState state, ProviderToken token) {
        return state.logins()
                .identityOf(token.user())
                .filter(known -> !token.issuedAt().isAfter(known.groupsAt())
                        || ((token.claimedGroups() == null || known.groups().equals(token.groups()))
                                && (token.environment() == null
                                        || token.environment().equals(known.environment()))))
                .isPresent();
    }

    private List<AccessEvent> news(AccessState state, ProviderToken token) {
        if (isOnRecord(state, token)) {
            return List.of();
        }
        Optional<Identity> known = state.logins().identityOf(token.user());
        if (known.isPresent()) {
            Identity old = known.get();
            return List.of(new AccessEvent.IdentityLinked(new Identity(
                    old.id(),
                    old.user(),
                    old.principal(),
                    Objects.requireNonNullElse(token.claimedGroups(), old.groups()),
                    token.issuedAt(),
                    token.environment() != null ? token.environment() : old.environment())));
        }
        // A change of the subject claim must not end a suspension or a deny.
        if (state.logins().identities().values().stream()
                .anyMatch(old -> token.isOf(old.user()) && isGuarded(state, old))) {
            throw Refusal.unauthenticated(
                    "The user has a suspended principal, or one with denies, under an earlier subject-claim: an administrator must link them to it");
        }
        // A name is never enough to become an existing principal: only an administrator links those.
        String name = token.name();
        for (int n = 2; state.principals().named(name).isPresent(); n++) {
            name = token.name() + "-" + n;
        }
        Id id = Id.random();
        var principal = new Principal(id, name, id.value(), List.of(), false, Map.of(), Version.first(clock.instant()));
        return List.of(
                new AccessEvent.PrincipalCreated(principal),
                new AccessEvent.IdentityLinked(new Identity(
                        Id.random(), token.user(), id, token.groups(), token.issuedAt(), token.environment())));
    }

    private static boolean isGuarded(AccessState state, Identity link) {
        return state.logins().stopped(link.principal(), null, null)
                || state.roles().reachedBy(Grantee.principal(link.principal())).stream()
                        .flatMap(state.grants()::ofRole)
                        .anyMatch(Grant::denies);
    }
}
