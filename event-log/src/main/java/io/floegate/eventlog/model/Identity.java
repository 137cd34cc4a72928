package io.floegate.eventlog.model;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Ties a user of an identity provider to a principal.
 *
 * @param id changes when the user is tied to another principal, which ends the tokens made before
 * @param groups those of the newest token that changed them, which was issued at {@code groupsAt}
 * @param environment the last one that a token gave
 */
public record Identity(
        Id id,
        User user,
        Id principal,
        List<String> groups,
        Instant groupsAt,
        @Nullable String environment) {
    public Identity {
        groups = List.copyOf(groups);
    }

    /** Names and addresses can pass to somebody else; this pair cannot. */
    public record User(String issuer, String subject) {}
}
