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
    /** The subject in this state, or a 401 if the token no longer stands. */
    public Subject subjectIn(AccessState state) {
        Principal known = state.principals()
                .get(principal)
                .filter(found ->
                        found.secrets().stream().anyMatch(stored -> stored.id().equals(secret)))
                .orElseThrow(
                        () -> Refusal.unauthenticated("The token's principal was deleted, or its secret was replaced"));
        return new Subject(principal, known.name(), known.mustRotate() ? List.of() : roles, List.of(), job);
    }

    public Caller inJob(@Nullable String declared) {
        return declared == null ? this : new Caller(principal, secret, roles, expiresAt, declared);
    }
}
