package io.floegate.gateway.upstream.inventory;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.Location;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.upstream.Sighting;
import io.floegate.projections.state.AccessState;
import io.floegate.projections.state.Binding;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Works out the events that keep the log's map of the store in step with the tables. */
@Internal
public final class LocationEvents {
    /** Files stay where they were written, so a table keeps its former locations, up to this many in all. The guard refuses further ones well before. */
    private static final int LOCATIONS_KEPT = 16;

    private LocationEvents() {}

    public static List<AccessEvent> seen(AccessState state, ObjectPath table, Sighting seen, List<Location> roots) {
        Optional<Binding> binding = seen.bindingIn(state, table);
        if (table.kind() != Kind.TABLE || binding.isEmpty()) {
            return List.of();
        }
        Id id = binding.get().id();
        List<Location> known = state.places().of(id);
        List<Location> present = seen.locations().stream()
                .flatMap(location -> narrowed(location, roots))
                .distinct()
                .toList();
        if (present.isEmpty()
                || (known.size() >= present.size()
                        && known.subList(0, present.size()).equals(present))) {
            return List.of();
        }
        // Moving a table is how an overlap is mended, so a former location that is shared is given up, and its files
        // are leftovers.
        Stream<Location> former = known.stream()
                .filter(old -> present.stream().noneMatch(now -> now.covers(old))
                        && state.places().overlapping(old).allMatch(id::equals));
        return List.of(new AccessEvent.ObjectLocated(
                id,
                Stream.concat(present.stream(), former).limit(LOCATIONS_KEPT).toList()));
    }

    /**
     * A table that lies around all of the catalog's locations would shut everybody out of every other table. It gets no
     * keys itself, and is guarded in the two directories that Iceberg writes to.
     */
    private static Stream<Location> narrowed(Location location, List<Location> roots) {
        return roots.stream().anyMatch(location::covers)
                ? Stream.of("/.", "/data", "/metadata").map(directory -> new Location(location + directory))
                : Stream.of(location);
    }
}
