package io.floegate.eventlog.event;

import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.model.Id;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The events of one command, which take effect together.
 *
 * @param decision what allowed it; absent when the gateway itself made the change
 */
public record Change(Id id, @Nullable Decision decision, List<AccessEvent> events) {
    public Change {
        events = List.copyOf(events);
    }

    public static Change byGateway(List<AccessEvent> events) {
        return new Change(Id.random(), null, events);
    }

    /** True also without events: a revoke that found nothing must still outrun a grant that is on its way. */
    public boolean mayRemoveAccess() {
        return events.isEmpty() || events.stream().anyMatch(AccessEvent::mayRemoveAccess);
    }
}
