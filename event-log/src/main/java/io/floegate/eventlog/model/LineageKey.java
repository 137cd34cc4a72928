package io.floegate.eventlog.model;

import io.floegate.eventlog.Internal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A principal's long-lived key for OpenLineage's endpoint, which is the only one that takes it.
 *
 * @param expiresAt absent if it lasts until it is revoked
 */
@Internal
public record LineageKey(
        Id id,
        Id principal,
        SecretHash secret,
        Instant createdAt,
        @Nullable Instant expiresAt,
        @Nullable String note) {}
