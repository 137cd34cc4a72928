package io.floegate.eventlog.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Lets somebody past the restrictions on a tag and on those under it. It grants nothing. */
public record TagClearance(
        Id id,
        TagName tag,
        Grantee to,
        @Nullable Instant expiresAt,
        @Nullable String reason) {}
