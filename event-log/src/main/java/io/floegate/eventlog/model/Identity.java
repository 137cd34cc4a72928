package io.floegate.eventlog.model;

import java.time.Instant;
import java.util.List;

/**
 * Ties a user of an identity provider to a principal.
 *
 * @param id changes when the user is tied to another principal, which ends the tokens made before
 * @param groups those of the newest token that changed them, which was issued at {@code groupsAt}
 */
public record Identity(Id id, User user, Id principal, List<String> groups, Instant groupsAt) {
    public Identity {
        groups = List.copyOf(groups);
    }

    /** Names and addresses can pass to somebody else; this pair cannot. */
    public record User(String issuer, String subject) {}
}
