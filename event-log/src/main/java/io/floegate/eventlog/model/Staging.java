package io.floegate.eventlog.model;

import java.time.Instant;
import java.util.List;

/** A table that a principal has staged and not committed yet. Its locations are reserved, so that it can write its first files there. */
public record Staging(ObjectPath path, Id principal, String uuid, List<Location> locations, Instant until) {
    public Staging {
        locations = List.copyOf(locations);
    }

    /** A reservation that gives nobody access. */
    public static Staging held(ObjectPath path, List<Location> locations, Instant until) {
        return new Staging(path, new Id("nobody"), "", locations, until);
    }
}
