package io.floegate.eventlog.chain;

import io.floegate.eventlog.event.Change;
import java.time.Instant;
import java.util.List;

/** One revision of the access state: the changes that took effect together. A record about keys alone has none. */
public record AccessRecord(long revision, Instant time, List<Change> changes) {
    public AccessRecord {
        changes = List.copyOf(changes);
    }
}
