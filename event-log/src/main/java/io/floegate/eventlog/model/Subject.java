package io.floegate.eventlog.model;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Who asks, with everything about them that the access state does not hold.
 *
 * @param roles the principal roles that the token activates; absent for all of them
 * @param groups as the identity provider gave them
 * @param actor who acts for this principal, by a granted right
 * @param narrowings each exchange may add one, and a request must fit within them all
 * @param until the end of a token that cannot be renewed
 * @param environment as the identity provider gave it
 * @param declaredEnvironment the one that a client of the catalog API believes it is in, or empty; absent for the other APIs
 */
public record Subject(
        Id principal,
        String name,
        @Nullable List<Id> roles,
        List<String> groups,
        @Nullable String job,
        @Nullable Subject actor,
        @Nullable List<Narrowing> narrowings,
        @Nullable Instant until,
        @Nullable String environment,
        @Nullable String declaredEnvironment) {
    public Subject {
        roles = roles == null ? null : List.copyOf(roles);
        groups = List.copyOf(groups);
        narrowings = narrowings == null || narrowings.isEmpty() ? null : List.copyOf(narrowings);
    }

    /** The principal with all of its roles. */
    public static Subject of(Principal principal) {
        return of(principal.id(), principal.name(), List.of());
    }

    public static Subject of(Id principal, String name, List<String> groups) {
        return new Subject(principal, name, null, groups, null, null, null, null, null, null);
    }

    /** A member of the group who has no other right. */
    public static Subject memberOf(String group) {
        return of(new Id("member"), "group:" + group, List.of(group));
    }

    public List<Narrowing> everyNarrowing() {
        return narrowings == null ? List.of() : narrowings;
    }
}
