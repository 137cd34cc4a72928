package io.floegate.eventlog.model;

import java.time.Instant;
import java.util.List;

/** A table that a principal has staged and not committed yet. Its locations are reserved, so that it can write its first files there. */
public record Staging(ObjectPath path, Id principal, String uuid, List<Location> locations, Instant until) {
    private static final Id NOBODY = new Id("nobody");

    public Staging {
        locations = List.copyOf(locations);
    }

    /** Keeps tables of other names away, and gives nobody access. */
    public static Staging held(ObjectPath path, List<Location> locations, Instant until) {
        return new Staging(path, NOBODY, "", locations, until);
    }

    /** As {@link #held}, for a request that is under way. */
    public static Staging reserved(Id decision, ObjectPath path, List<Location> locations, Instant until) {
        return new Staging(path, NOBODY, decision.value(), locations, until);
    }

    public boolean isReservation() {
        return principal.equals(NOBODY) && !uuid.isEmpty();
    }
}
