package io.floegate.gateway.admin.grants;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Effect;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Securable;
import io.floegate.gateway.admin.call.DelegationCheck;
import io.floegate.gateway.admin.call.Inputs;
import io.floegate.gateway.config.AccessFile;
import io.floegate.gateway.config.Durations;
import io.floegate.gateway.config.RefPatterns;
import io.floegate.gateway.config.Times;
import io.floegate.gateway.http.Refusal;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a grant says beside its privilege.
 *
 * @param length counts from {@code notBefore}, or else from the moment of the grant
 */
@Internal
public record GrantTerms(
        Effect effect,
        @Nullable Instant notBefore,
        @Nullable Instant expiresAt,
        @Nullable Duration length,
        List<String> refs,
        @Nullable String reason) {
    private static final int MAX_REFS = 32;
    private static final int REF_LENGTH = 256;
    private static final int REASON_LENGTH = 1024;

    /** From the fields of a request, as they were written. */
    public static GrantTerms parse(
            @Nullable String effect,
            @Nullable String notBefore,
            @Nullable String expiresAt,
            @Nullable String length,
            @Nullable List<String> refs,
            @Nullable String reason) {
        if (length != null && expiresAt != null) {
            throw Refusal.badRequest("Give 'for' or 'expiresAt', not both");
        }
        return new GrantTerms(
                effect == null ? Effect.ALLOW : Inputs.oneOf("effect", effect, List.of(Effect.values())),
                time("notBefore", notBefore),
                time("expiresAt", expiresAt),
                length == null ? null : length(length),
                refs == null ? List.of() : refs(refs),
                reason == null || reason.isEmpty() ? null : Inputs.line("reason", reason, REASON_LENGTH));
    }

    public static GrantTerms of(AccessFile.GrantEntry entry) {
        return parse(
                entry.effect().name(),
                Objects.toString(entry.notBefore(), null),
                Objects.toString(entry.expiresAt(), null),
                null,
                entry.refs().isEmpty()
                        ? null
                        : entry.refs().stream().map(RefPatterns::write).toList(),
                entry.reason());
    }

    Grant grant(Id role, Securable on, Privilege privilege, Instant now) {
        if (!refs.isEmpty() && DelegationCheck.administers(privilege)) {
            throw Refusal.badRequest("%s cannot be limited to refs".formatted(privilege));
        }
        return Inputs.valid(
                () -> new Grant(Id.random(), role, on, privilege, effect, notBefore, end(now), refs, reason));
    }

    public @Nullable Instant end(Instant now) {
        return length == null
                ? expiresAt
                : Objects.requireNonNullElse(notBefore, now).plus(length);
    }

    /** A revoke errs towards less access: it takes an allow whatever its limits, and a deny only if those given match. */
    boolean revokes(Grant grant) {
        return grant.effect() == effect
                && (effect == Effect.ALLOW
                        || ((notBefore == null || notBefore.equals(grant.notBefore()))
                                && (expiresAt == null || expiresAt.equals(grant.expiresAt()))
                                && (refs.isEmpty() || refs.equals(grant.refs()))));
    }

    private static @Nullable Instant time(String field, @Nullable String text) {
        if (text == null) {
            return null;
        }
        try {
            Instant time = Times.parse(text);
            if (time.isBefore(Instant.EPOCH) || time.isAfter(Need.FOREVER)) {
                throw Refusal.badRequest("'%s' must lie in the years 1970 to 9999".formatted(field));
            }
            return time.truncatedTo(ChronoUnit.MILLIS);
        } catch (IllegalArgumentException e) {
            throw Refusal.badRequest("'%s' %s".formatted(field, e.getMessage()));
        }
    }

    private static Duration length(String text) {
        Duration length;
        try {
            length = Durations.parse(text).truncatedTo(ChronoUnit.MILLIS);
        } catch (IllegalArgumentException e) {
            throw Refusal.badRequest("'for' " + e.getMessage());
        }
        if (length.isNegative() || length.isZero() || length.toDays() > 36_500) {
            throw Refusal.badRequest("'for' must be more than zero, and at most 100 years");
        }
        return length;
    }

    private static List<String> refs(List<String> items) {
        List<String> patterns;
        try {
            patterns = items.stream()
                    .flatMap(item -> RefPatterns.parse(item).stream())
                    .toList();
        } catch (IllegalArgumentException e) {
            throw Refusal.badRequest("'refs' " + e.getMessage());
        }
        if (patterns.isEmpty() || patterns.size() > MAX_REFS) {
            throw Refusal.badRequest("'refs' takes 1 to %d patterns; leave it out for all refs".formatted(MAX_REFS));
        }
        return patterns.stream()
                .map(pattern -> Inputs.line("refs", pattern, REF_LENGTH))
                .distinct()
                .sorted()
                .toList();
    }
}
