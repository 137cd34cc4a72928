package io.floegate.eventlog.model;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a catalog's name stands for. It is pinned in the log, so that the name cannot quietly come to mean another upstream. */
public record Manifest(
        String uriHash,
        @Nullable String warehouse,
        @Nullable String environment) {
    public boolean sameUpstreamAs(Manifest other) {
        return uriHash.equals(other.uriHash) && Objects.equals(warehouse, other.warehouse);
    }
}
