package io.floegate.gateway.identity;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Need;
import io.floegate.projections.state.AccessState;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/** The text of a lineage key, as an OpenLineage client sends it. */
@Internal
public final class LineageKeys {
    private static final String PREFIX = "floegate-lineage.";

    private LineageKeys() {}

    public static String format(Id key, String secret) {
        return PREFIX + key + "." + secret;
    }

    public static boolean isOne(String token) {
        return token.startsWith(PREFIX);
    }

    /** The key's holder, if it is a key of this state. It may have expired. */
    public static Optional<Caller> read(AccessState state, String token) {
        String[] parts = token.substring(PREFIX.length()).split("\\.", 2);
        return Optional.of(parts[0])
                .filter(id -> !id.isEmpty() && parts.length == 2)
                .flatMap(id -> state.reporting().key(new Id(id)))
                .filter(key -> Secrets.match(List.of(key.secret()), parts[1]).isPresent())
                .map(key -> Caller.of(
                        key.principal(),
                        new Caller.ByLineageKey(key.id()),
                        null,
                        Objects.requireNonNullElse(key.expiresAt(), Need.FOREVER)));
    }
}
