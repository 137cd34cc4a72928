package io.floegate.eventlog.model;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a catalog's name stands for. It is pinned in the log, so that the name cannot quietly come to mean another upstream.
 *
 * @param branch of a Nessie catalog, once it is known
 */
public record Manifest(
        String uriHash,
        @Nullable String warehouse,
        @Nullable String environment,
        @Nullable String branch) {
    public Manifest onBranch(@Nullable String other) {
        return new Manifest(uriHash, warehouse, environment, other);
    }

    public boolean sameTablesAs(Manifest other) {
        return sameUpstreamAs(other) && Objects.equals(branch, other.branch);
    }

    public boolean sameUpstreamAs(Manifest other) {
        return uriHash.equals(other.uriHash) && Objects.equals(warehouse, other.warehouse);
    }
}
