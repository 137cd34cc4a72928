package io.floegate.gateway.login;

import static java.util.stream.Collectors.joining;

import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Role;
import io.floegate.gateway.http.Percent;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.operation.Names;
import io.floegate.projections.state.AccessState;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The {@code scope} of a token request: the principal roles to activate, and the objects to narrow to.
 *
 * @param roleNames empty unless some are named
 */
record Scope(boolean allRoles, List<String> roleNames, List<RequestedAccess> requests) {
    private static final String ROLE = "PRINCIPAL_ROLE:";
    private static final String ALL = ROLE + "ALL";
    private static final int MAX_WORDS = 100;

    /** What Iceberg's catalog client and its S3 signer ask for when they are given no scope. */
    private static final Set<String> DEFAULTS = Set.of("catalog", "sign");

    /** A word such as {@code writer,ddl:prod.sales.orders}, in which the name is percent-encoded. */
    record RequestedAccess(List<String> privileges, List<String> parts) {
        @Override
        public String toString() {
            return String.join(",", privileges) + ":" + ObjectPath.format(parts);
        }
    }

    static Scope parse(@Nullable String text) {
        List<String> words = Stream.of(Objects.requireNonNullElse(text, "").split(" ", -1))
                .filter(word -> !word.isEmpty() && !DEFAULTS.contains(word))
                .distinct()
                .toList();
        if (words.size() > MAX_WORDS) {
            throw OAuthErrors.invalidScope("A scope has at most %d words".formatted(MAX_WORDS));
        }
        return new Scope(
                words.contains(ALL),
                words.stream()
                        .filter(word -> word.startsWith(ROLE) && !word.equals(ALL))
                        .map(word -> word.substring(ROLE.length()))
                        .toList(),
                words.stream()
                        .filter(word -> !word.startsWith(ROLE))
                        .map(Scope::requested)
                        .toList());
    }

    /**
     * The roles to activate, or null for all.
     *
     * @param ceiling the roles of the token that is being exchanged. Iceberg's client renews with the scope
     *     {@code catalog} whatever it began with, so that keeps them.
     */
    @Nullable
    List<Id> roles(AccessState state, Id principal, @Nullable List<Id> ceiling) {
        if (allRoles && ceiling != null) {
            throw moreThanHeld(ALL);
        }
        if (allRoles || roleNames.isEmpty()) {
            return ceiling;
        }
        Set<Id> held = state.roles().assignedTo(Grantee.principal(principal));
        return roleNames.stream()
                .map(name -> state.roles()
                        .named(null, name)
                        .map(Role::id)
                        .filter(role -> held.contains(role) && (ceiling == null || ceiling.contains(role)))
                        .orElseThrow(() -> moreThanHeld(ROLE + name)))
                .toList();
    }

    String objects() {
        return requests.stream().map(RequestedAccess::toString).collect(joining(" "));
    }

    static Refusal moreThanHeld(String word) {
        return OAuthErrors.invalidScope("The scope '%.200s' is more than the caller holds".formatted(word));
    }

    private static RequestedAccess requested(String word) {
        String[] halves = word.split(":", 2);
        if (halves.length < 2) {
            throw OAuthErrors.invalidScope("Unknown scope '%.100s': use catalog, %s, %s<name> or <preset>:<object>"
                    .formatted(word, ALL, ROLE));
        }
        try {
            List<String> parts = ObjectPath.split(Names.printable(Percent.decode(halves[1])));
            return new RequestedAccess(List.of(Names.printable(halves[0]).split(",", -1)), parts);
        } catch (IllegalArgumentException e) {
            throw OAuthErrors.invalidScope(String.valueOf(e.getMessage()));
        }
    }
}
