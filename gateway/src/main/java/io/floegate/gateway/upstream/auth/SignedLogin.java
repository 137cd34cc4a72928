package io.floegate.gateway.upstream.auth;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.nimbusds.jwt.JWTClaimsSet;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Subject;
import io.floegate.gateway.config.Capability;
import io.floegate.gateway.config.UpstreamAuth;
import io.floegate.gateway.enforce.Permit;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.upstream.TokenIssuer;
import io.vertx.core.Future;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Date;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;

/** Mints a short token that names the end user, the object and the capability. Like reads share one for half of its life. */
@SuppressWarnings("JavaUtilDate") // Nimbus takes dates
final class SignedLogin implements UpstreamLogin {
    /** A transaction over many tables must still fit into a header. */
    private static final int OBJECTS_LENGTH = 2000;

    private final UpstreamAuth.SignedJwt settings;
    private final TokenIssuer issuer;
    private final Cache<Map<String, Object>, Minted> recent =
            Caffeine.newBuilder().maximumSize(10_000).executor(Runnable::run).build();

    private record Minted(String token, Instant expiresAt) {
        @Override
        public String toString() {
            return "a token until " + expiresAt;
        }
    }

    SignedLogin(UpstreamAuth.SignedJwt settings, TokenIssuer issuer) {
        this.settings = settings;
        this.issuer = issuer;
    }

    @Override
    public Future<Credential> credentialFor(UpstreamCall call) {
        Instant now = issuer.now().truncatedTo(ChronoUnit.SECONDS);
        Instant latest = now.plus(settings.lifetime());
        Instant end = Optional.ofNullable(call.permit())
                .flatMap(permit -> permit.decision().until())
                .filter(latest::isAfter)
                .orElse(latest)
                .truncatedTo(ChronoUnit.SECONDS);
        Map<String, Object> claims = claimsFor(call);
        Minted known = recent.getIfPresent(claims);
        if (known != null
                && !known.expiresAt().isAfter(end)
                && known.expiresAt().isAfter(now.plus(settings.lifetime().dividedBy(2)))) {
            return succeededFuture(new BearerToken(Optional.of(known.token())));
        }
        var set = new JWTClaimsSet.Builder()
                .audience(settings.audience())
                .issueTime(Date.from(now))
                .expirationTime(Date.from(end))
                .jwtID(Id.random().value());
        claims.forEach(set::claim);
        return EventLoop.offload(() -> issuer.sign(set)).map(token -> {
            if (call.capability() == Capability.READ) {
                recent.put(claims, new Minted(token, end));
            }
            return new BearerToken(Optional.of(token));
        });
    }

    private Map<String, Object> claimsFor(UpstreamCall call) {
        Permit permit = call.permit();
        Subject subject = permit == null ? null : permit.decision().subject();
        String objects = call.objects().stream().map(ObjectPath::toString).collect(joining(" "));
        Map<String, Object> facts = Map.of(
                "user",
                subject == null ? settings.gatewayName() : subject.name(),
                "actor",
                subject == null || subject.actor() == null
                        ? ""
                        : subject.actor().name(),
                "job",
                subject == null || subject.job() == null ? "" : subject.job(),
                "capability",
                call.capability().label(),
                "object",
                objects.length() <= OBJECTS_LENGTH
                        ? objects
                        : call.objects().get(0).catalog(),
                "roles",
                permit == null ? List.of() : permit.inquiry().activeRoleNames(),
                "groups",
                subject == null ? List.of() : subject.groups());
        var templates = new HashMap<>(Map.of(
                "sub",
                "{user}",
                "preferred_username",
                "{user}",
                "object",
                "{object}",
                "capability",
                "{capability}",
                "job",
                "{job}"));
        templates.putAll(settings.claims());
        var claims = new HashMap<String, Object>();
        templates.forEach((name, template) -> claims.put(name, fill(template, facts)));
        claims.values().removeIf(""::equals);
        if (subject != null && subject.actor() != null) {
            claims.put("act", Map.of("sub", subject.actor().name()));
        }
        if (permit != null && call.capability() != Capability.READ) {
            claims.put("decision", permit.decision().id().value());
        }
        return claims;
    }

    /** One pass, so that a placeholder in a user's text stays text. */
    private static Object fill(String template, Map<String, Object> facts) {
        Matcher placeholders = UpstreamAuth.SignedJwt.PLACEHOLDER.matcher(template);
        return placeholders.matches()
                ? requireNonNull(facts.get(placeholders.group(1)))
                : placeholders.replaceAll(found -> Matcher.quoteReplacement(String.valueOf(facts.get(found.group(1)))));
    }
}
