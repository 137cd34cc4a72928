package io.floegate.eventlog.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Who asks, with everything about them that the access state does not hold.
 *
 * @param roles the principal roles that the token activates; absent for all of them
 * @param groups as the identity provider gave them
 */
public record Subject(
        Id principal,
        String name,
        @Nullable List<Id> roles,
        List<String> groups,
        @Nullable String job) {
    public Subject {
        roles = roles == null ? null : List.copyOf(roles);
        groups = List.copyOf(groups);
    }

    /** The principal with all of its roles. */
    public static Subject of(Principal principal) {
        return new Subject(principal.id(), principal.name(), null, List.of(), null);
    }
}
