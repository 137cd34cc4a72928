package io.floegate.gateway.upstream;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.Location;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.projections.state.AccessState;
import io.floegate.projections.state.Binding;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Works out the events that keep the log's map of the store in step with the tables. */
final class Relocation {
    /** Files stay where they were written, so a table keeps its former locations, up to this many in all. The guard refuses further ones well before. */
    private static final int LOCATIONS_KEPT = 16;

    private Relocation() {}

    static List<AccessEvent> seen(AccessState state, ObjectPath table, Sighting seen) {
        Optional<Binding> binding = seen.bindingIn(state, table);
        if (table.kind() != Kind.TABLE || binding.isEmpty()) {
            return List.of();
        }
        Id id = binding.get().id();
        List<Location> known = state.places().of(id);
        List<Location> present = seen.locations();
        if (present.isEmpty()
                || (known.size() >= present.size()
                        && known.subList(0, present.size()).equals(present))) {
            return List.of();
        }
        // Moving a table is how an overlap is mended, so a former location that is shared is given up.
        Stream<Location> former = known.stream()
                .filter(old -> present.stream().noneMatch(now -> now.covers(old))
                        && state.places().overlapping(old).allMatch(id::equals));
        return List.of(new AccessEvent.ObjectLocated(
                id,
                Stream.concat(present.stream(), former).limit(LOCATIONS_KEPT).toList()));
    }

    /** The events, after one for each table that they take locations from: keys for those must not come to reach another table. */
    static List<AccessEvent> holdingWhatIsLeft(AccessState state, List<AccessEvent> events, Instant until) {
        Stream<AccessEvent> holds = events.stream().flatMap(event -> {
            if (event instanceof AccessEvent.ObjectLocated e) {
                return hold(state, e.object(), e.locations(), until);
            }
            if (event instanceof AccessEvent.ObjectDropped e) {
                return hold(state, e.object(), List.of(), until);
            }
            return event instanceof AccessEvent.ObjectDetached e
                    ? hold(state, e.object(), List.of(), until)
                    : Stream.empty();
        });
        return Stream.concat(holds, events.stream()).toList();
    }

    private static Stream<AccessEvent> hold(AccessState state, Id table, List<Location> kept, Instant until) {
        List<Location> left = state.places().of(table).stream()
                .filter(old -> kept.stream().noneMatch(location -> location.covers(old)))
                .toList();
        return left.isEmpty()
                ? Stream.empty()
                : Stream.of(new AccessEvent.PlacesHeld(
                        state.bindings().get(table).orElseThrow().path(), left, until));
    }
}
