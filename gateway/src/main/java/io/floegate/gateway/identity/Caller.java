package io.floegate.gateway.identity;

import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Principal;
import io.floegate.eventlog.model.Subject;
import io.floegate.gateway.http.Refusal;
import io.floegate.projections.state.AccessState;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a genuine token says.
 *
 * @param secret the id of the secret that it was first issued for; the token ends with that secret
 * @param roles the principal roles that it activates; absent for all
 * @param job the job that the client says it is
 */
public record Caller(
        Id principal,
        Id secret,
        @Nullable List<Id> roles,
        Instant expiresAt,
        @Nullable String job) {
    public boolean standsIn(AccessState state) {
        return state.principals().get(principal).filter(this::hasSecret).isPresent();
    }

    /** The subject in this state, or a 401 if the token no longer stands. */
    public Subject subjectIn(AccessState state) {
        Principal known = state.principals()
                .get(principal)
                .filter(this::hasSecret)
                .orElseThrow(
                        () -> Refusal.unauthenticated("The token's principal was deleted, or its secret was replaced"));
        return new Subject(principal, known.name(), known.mustRotate() ? List.of() : roles, List.of(), job);
    }

    public Caller inJob(@Nullable String declared) {
        return declared == null ? this : new Caller(principal, secret, roles, expiresAt, declared);
    }

    private boolean hasSecret(Principal known) {
        return known.secrets().stream().anyMatch(stored -> stored.id().equals(secret));
    }
}
