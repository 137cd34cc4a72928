package io.floegate.eventlog.model;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One privilege on one securable, for one role.
 *
 * @param refs the branches and tags that it is limited to, with {@code *} as a wildcard; empty for no limit
 */
public record Grant(
        Id id,
        Id role,
        Securable on,
        Privilege privilege,
        Effect effect,
        @Nullable Instant notBefore,
        @Nullable Instant expiresAt,
        List<String> refs,
        @Nullable String reason) {
    public Grant {
        refs = List.copyOf(refs);
        if (notBefore != null && expiresAt != null && !expiresAt.isAfter(notBefore)) {
            throw new IllegalArgumentException(
                    "expiresAt (%s) must be after notBefore (%s)".formatted(expiresAt, notBefore));
        }
    }

    /** An allow without limits. */
    public static Grant plain(Id role, Securable on, Privilege privilege) {
        return new Grant(Id.random(), role, on, privilege, Effect.ALLOW, null, null, List.of(), null);
    }

    public Grant copiedTo(Securable other) {
        return new Grant(Id.random(), role, other, privilege, effect, notBefore, expiresAt, refs, reason);
    }

    /** As those of a preset are. The id does not count either. */
    public boolean sameButForPrivilege(Grant other) {
        return equals(new Grant(
                id,
                other.role,
                other.on,
                privilege,
                other.effect,
                other.notBefore,
                other.expiresAt,
                other.refs,
                other.reason));
    }

    public boolean denies() {
        return effect == Effect.DENY;
    }

    public boolean liveAt(Instant time) {
        return (notBefore == null || !notBefore.isAfter(time)) && (expiresAt == null || expiresAt.isAfter(time));
    }
}
