package io.floegate.projections.state;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Location;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Target;
import java.util.List;

/**
 * Leftover files: those of a table that was dropped, has vanished, has moved away, or was staged and never committed.
 * Reaching them takes the rights on that table.
 *
 * @param path the table's name when it left them
 */
public record Leftover(Id table, ObjectPath path, List<Location> locations) {
    private static final String UNREAD = "unread-";

    public Leftover {
        locations = List.copyOf(locations);
    }

    /** For a table that the upstream has and cannot load, whose locations are thus only a guess. */
    public static Id newUnreadId() {
        return new Id(UNREAD + Id.random());
    }

    public boolean isOfUnreadTable() {
        return table.value().startsWith(UNREAD);
    }

    /** The table's name now, or its last one. */
    public ObjectPath pathIn(AccessState state) {
        return state.bindings().get(table).map(Binding::path).orElse(path);
    }

    public Target target(AccessState state, List<Need> needs) {
        return new Target(pathIn(state), needs, table);
    }

    /** The event that says that the files under these locations are no longer this table's. */
    public AccessEvent.FilesLeft without(List<Location> others) {
        return new AccessEvent.FilesLeft(
                table,
                path,
                locations.stream()
                        .filter(own -> others.stream().noneMatch(other -> other.covers(own)))
                        .toList());
    }
}
