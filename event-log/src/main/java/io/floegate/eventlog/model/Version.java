package io.floegate.eventlog.model;

import java.time.Instant;

/** When an entity was made and last changed, and the count that optimistic updates compare. */
public record Version(int number, Instant createdAt, Instant updatedAt) {
    public static Version first(Instant now) {
        return new Version(1, now, now);
    }

    public Version next(Instant now) {
        return new Version(number + 1, createdAt, now);
    }
}
