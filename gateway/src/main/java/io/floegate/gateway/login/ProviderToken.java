package io.floegate.gateway.login;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.source.ImmutableJWKSet;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Identity;
import io.floegate.eventlog.seal.Digests;
import io.floegate.gateway.config.ProviderConfig;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.identity.Authenticator;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a verified token of an identity provider says.
 *
 * @param claims all of them
 * @param name the user's, after the provider's
 * @param login a digest of what is signed, since one token can have several signatures
 * @param claimedGroups absent if the token has no such claim
 */
@SuppressWarnings("JavaUtilDate") // Nimbus takes dates
record ProviderToken(
        Identity.User user,
        Map<String, Object> claims,
        String name,
        @Nullable List<String> claimedGroups,
        @Nullable String environment,
        Instant issuedAt,
        Instant expiresAt,
        Id login) {
    /** No symmetric ones: with those, a public key could be used to sign. */
    private static final Set<JWSAlgorithm> ALGORITHMS = Stream.concat(
                    JWSAlgorithm.Family.RSA.stream(), JWSAlgorithm.Family.EC.stream())
            .collect(Collectors.toUnmodifiableSet());

    private static final Duration CLOCK_SKEW = Duration.ofSeconds(60);
    private static final int NAME_LENGTH = 180;

    List<String> groups() {
        return claimedGroups == null ? List.of() : claimedGroups;
    }

    /** Whether that is the same user, under whichever claim identified this provider's users when they were linked. */
    boolean isOf(Identity.User linked) {
        String[] issuerAndClaim = linked.issuer().split("#", 2);
        return (user.issuer() + "#").startsWith(issuerAndClaim[0] + "#")
                && linked.subject().equals(find(claims, issuerAndClaim.length == 1 ? "sub" : issuerAndClaim[1]));
    }

    /** Checks the signature and the claims, or throws a 401. */
    static ProviderToken verify(SignedJWT jwt, ProviderConfig provider, JWKSet keys, Instant now) {
        var processor = new DefaultJWTProcessor<SecurityContext>();
        processor.setJWSKeySelector(new JWSVerificationKeySelector<>(ALGORITHMS, new ImmutableJWKSet<>(keys)));
        processor.setJWSTypeVerifier(new DefaultJOSEObjectTypeVerifier<>(
                JOSEObjectType.JWT, new JOSEObjectType("at+jwt"), new JOSEObjectType("application/at+jwt"), null));
        // Its own check of the claims would read the system's clock.
        processor.setJWTClaimsSetVerifier((claims, context) -> {});
        try {
            return read(processor.process(jwt, null), new Id(Digests.of(jwt.getSigningInput())), provider, now);
        } catch (BadJOSEException | JOSEException e) {
            throw refusal(provider, "is not signed by one of that provider's keys, or is of another type");
        }
    }

    private static ProviderToken read(JWTClaimsSet claims, Id login, ProviderConfig provider, Instant now) {
        if (provider.audiences().stream().noneMatch(claims.getAudience()::contains)) {
            throw refusal(
                    provider,
                    "is for another audience than '%s'".formatted(String.join("' or '", provider.audiences())));
        }
        if (claims.getSubject() == null || claims.getSubject().isEmpty() || claims.getExpirationTime() == null) {
            throw refusal(provider, "lacks a subject or an expiry");
        }
        if (!now.isBefore(claims.getExpirationTime().toInstant())) {
            throw refusal(provider, Authenticator.EXPIRED);
        }
        if (claims.getNotBeforeTime() != null
                && now.plus(CLOCK_SKEW).isBefore(claims.getNotBeforeTime().toInstant())) {
            throw refusal(provider, "is not valid yet");
        }
        provider.claimRules().required().forEach((claim, allowed) -> {
            if (values(find(claims.getClaims(), claim)).stream()
                    .noneMatch(value -> allowed.stream()
                            .anyMatch(one -> value instanceof Boolean
                                    ? one.equalsIgnoreCase(value.toString())
                                    : one.equals(String.valueOf(value))))) {
                throw refusal(provider, "lacks the claim '%s' with a value that the gateway requires".formatted(claim));
            }
        });
        String subjectClaim = provider.claimRules().subject();
        if (!(find(claims.getClaims(), subjectClaim) instanceof String subject) || subject.isEmpty()) {
            throw refusal(provider, "lacks text in the claim '%s', which identifies its user".formatted(subjectClaim));
        }
        String name = find(claims.getClaims(), provider.nameClaim()) instanceof String given && !given.isBlank()
                ? given
                : claims.getSubject();
        String printable =
                name.substring(0, Math.min(name.length(), NAME_LENGTH)).replaceAll("[\\p{C}\\u2028\\u2029]", "_");
        return new ProviderToken(
                provider.user(subject),
                claims.getClaims(),
                provider.name() + ":" + printable,
                groups(claims, provider),
                environment(claims, provider),
                claims.getIssueTime() == null ? now : claims.getIssueTime().toInstant(),
                claims.getExpirationTime().toInstant(),
                login);
    }

    private static @Nullable List<String> groups(JWTClaimsSet claims, ProviderConfig provider) {
        // Without its groups, a user would shed their denies.
        if (claims.getClaim("hasgroups") != null
                || (claims.getClaim("_claim_names") instanceof Map<?, ?> elsewhere
                        && elsewhere.containsKey(provider.groupsClaim()))) {
            throw refusal(
                    provider,
                    "leaves out the user's groups, as there are too many: have the provider send only those that matter");
        }
        Object value = find(claims.getClaims(), provider.groupsClaim());
        if (value == null && !provider.claimRules().omitsEmptyGroups()) {
            return null;
        }
        List<?> groups = values(value);
        if (!groups.stream().allMatch(String.class::isInstance)) {
            throw refusal(provider, "has a claim '%s' that is not a list of names".formatted(provider.groupsClaim()));
        }
        return groups.stream()
                .map(group -> provider.groupPrefix() + group)
                .distinct()
                .sorted()
                .toList();
    }

    private static @Nullable String environment(JWTClaimsSet claims, ProviderConfig provider) {
        Object value = find(claims.getClaims(), provider.environmentClaim());
        if (value != null && !(value instanceof String name && !name.isBlank())) {
            throw refusal(provider, "has a claim '%s' that is not one name".formatted(provider.environmentClaim()));
        }
        return (String) value;
    }

    /** A dot leads into an object, or is part of a name, as the first one in {@code kubernetes.io.namespace} is. */
    private static @Nullable Object find(Map<?, ?> object, String path) {
        Object value = object.get(path);
        for (int dot = path.indexOf('.'); value == null && dot >= 0; dot = path.indexOf('.', dot + 1)) {
            if (object.get(path.substring(0, dot)) instanceof Map<?, ?> inner) {
                value = find(inner, path.substring(dot + 1));
            }
        }
        return value;
    }

    private static List<?> values(@Nullable Object claim) {
        return claim instanceof List<?> list ? list : Stream.ofNullable(claim).toList();
    }

    private static Refusal refusal(ProviderConfig provider, String complaint) {
        return Refusal.unauthenticated(
                "The token of the identity provider '%s' %s".formatted(provider.name(), complaint));
    }
}
