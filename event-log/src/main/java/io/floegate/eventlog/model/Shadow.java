package io.floegate.eventlog.model;

import java.time.Instant;

/**
 * Shadow mode: a time in which a catalog forwards reads that lack a grant, so that it can move behind the gateway without an outage.
 *
 * @param commits whether that goes for commits to existing tables and views too
 */
public record Shadow(Instant until, boolean commits) {
    /** The id of the grant that stands in for the missing ones. */
    public static final Id GRANT = new Id("shadow");

    public boolean onAt(Instant now) {
        return now.isBefore(until);
    }
}
