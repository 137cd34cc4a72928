package io.floegate.eventlog.model;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A token for one job, without the token itself.
 *
 * @param actor who minted it for the principal, if that was somebody else
 * @param scope the last narrowing, as it was asked for
 */
public record JobToken(
        Id id,
        Id principal,
        @Nullable Id actor,
        String job,
        List<Narrowing> narrowings,
        String scope,
        Instant expiresAt) {
    public JobToken {
        narrowings = List.copyOf(narrowings);
    }
}
