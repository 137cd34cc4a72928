package io.floegate.gateway.login;

import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Role;
import io.floegate.projections.state.AccessState;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the {@code scope} of a token request, which names the principal roles to activate. */
final class Scopes {
    private static final String ROLE = "PRINCIPAL_ROLE:";
    private static final String ALL = ROLE + "ALL";

    private Scopes() {}

    /**
     * The roles to activate, or null for all.
     *
     * @param ceiling the roles of the token that is being exchanged. Iceberg's client renews with the scope
     *     {@code catalog} whatever it began with, so that keeps them.
     */
    static @Nullable List<Id> roles(
            AccessState state, Id principal, @Nullable String scope, @Nullable List<Id> ceiling) {
        List<String> words = Stream.of(Objects.requireNonNullElse(scope, "").split(" ", -1))
                .filter(word -> !word.isEmpty() && !word.equals("catalog"))
                .toList();
        if (words.isEmpty() || (words.equals(List.of(ALL)) && ceiling == null)) {
            return ceiling;
        }
        Set<Id> held = state.roles().assignedTo(Grantee.principal(principal));
        return words.stream()
                .distinct()
                .map(word -> {
                    if (!word.startsWith(ROLE)) {
                        throw OAuthErrors.invalidScope(
                                "Unknown scope '%.100s': use catalog, %s or %s<name>".formatted(word, ALL, ROLE));
                    }
                    return state.roles()
                            .named(null, word.substring(ROLE.length()))
                            .map(Role::id)
                            .filter(role -> held.contains(role) && (ceiling == null || ceiling.contains(role)))
                            .orElseThrow(() -> OAuthErrors.invalidScope(
                                    "The scope '%.100s' is more than the caller holds".formatted(word)));
                })
                .toList();
    }
}
