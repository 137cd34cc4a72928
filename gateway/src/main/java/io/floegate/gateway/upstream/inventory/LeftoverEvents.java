package io.floegate.gateway.upstream.inventory;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.Change;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Location;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.enforce.LeftoverRights;
import io.floegate.projections.state.AccessFold;
import io.floegate.projections.state.AccessState;
import io.floegate.projections.state.Binding;
import io.floegate.projections.state.Leftover;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Works out the events that keep a table's files closed once it is gone from them. See {@link Leftover}. */
@Internal
public final class LeftoverEvents {
    private final List<AccessEvent> events = new ArrayList<>();
    private AccessState state;

    private LeftoverEvents(AccessState state) {
        this.state = state;
    }

    /**
     * The findings, with what follows from the locations that they take from tables or give to them.
     *
     * @param keysEnd until then, keys that are out must not come to reach a table of another name
     */
    public static List<AccessEvent> around(AccessState state, List<AccessEvent> findings, Instant keysEnd) {
        var result = new LeftoverEvents(state);
        var left = new LinkedHashSet<Location>();
        var arrived = new LinkedHashSet<Id>();
        for (AccessEvent finding : findings) {
            if (finding instanceof AccessEvent.ObjectLocated e) {
                left.addAll(result.leave(e.object(), e.locations(), keysEnd));
                arrived.add(e.object());
            } else if (finding instanceof AccessEvent.ObjectDropped e) {
                left.addAll(result.leave(e.object(), List.of(), keysEnd));
            } else if (finding instanceof AccessEvent.ObjectDetached e) {
                left.addAll(result.leave(e.object(), List.of(), keysEnd));
            }
            result.add(List.of(finding));
        }
        arrived.forEach(table -> result.handOver(table, leftover -> result.opensNothing(leftover, table)));
        // A table that was there already is not given another's guards unasked.
        for (Id table : left.stream()
                .flatMap(result.state.places()::overlapping)
                .distinct()
                .toList()) {
            result.handOver(
                    table,
                    leftover ->
                            result.opensNothing(leftover, table) && !LeftoverRights.isGuarded(result.state, leftover));
        }
        return result.events;
    }

    /** The table takes over the permitted leftovers that lie in its locations, with their denies, cut-offs and tags. */
    public static List<AccessEvent> takenOver(AccessState state, Id table, Predicate<Leftover> permitted) {
        var result = new LeftoverEvents(state);
        result.handOver(table, permitted);
        return result.events;
    }

    /** For files of a table that is not in the log: one that is only staged, or that the upstream cannot load. */
    public static List<AccessEvent> ofUnbound(AccessState state, Id id, ObjectPath table, List<Location> locations) {
        List<Location> open = locations.stream()
                .filter(location -> state.places()
                        .leftovers()
                        .overlapping(location)
                        .noneMatch(known ->
                                known.path().equals(table) && known.locations().contains(location)))
                .toList();
        return open.isEmpty() ? List.of() : List.of(new AccessEvent.FilesLeft(id, table, open));
    }

    /** For the tables of a catalog whose name is about to mean another upstream. */
    public static List<AccessEvent> ofAllTables(AccessState state, String catalog) {
        return state.bindings().attached().values().stream()
                .filter(table -> table.path().catalog().equals(catalog)
                        && !state.places().of(table.id()).isEmpty())
                .<AccessEvent>map(
                        table -> filesLeft(state, table, state.places().of(table.id())))
                .toList();
    }

    /** For the guarded tables that went while nothing recorded leftovers: under an older release, or without {@code storage}. */
    public static List<AccessEvent> ofEarlierDrops(AccessState state, String catalog) {
        return state.bindings().byId().values().stream()
                .filter(table -> !table.attached()
                        && table.path().catalog().equals(catalog)
                        && !state.places().leftovers().byTable().containsKey(table.id()))
                .<AccessEvent>flatMap(table -> state
                        .bindings()
                        .descriptionOf(table.id())
                        .map(AccessEvent.ObjectDescribed::location)
                        .filter(location ->
                                state.places().overlapping(location).findAny().isEmpty())
                        .map(location -> filesLeft(state, table, List.of(location)))
                        .stream())
                .toList();
    }

    private static AccessEvent.FilesLeft filesLeft(AccessState state, Binding table, List<Location> more) {
        return new AccessEvent.FilesLeft(
                table.id(),
                table.path(),
                Stream.concat(state.places().leftovers().locationsOf(table.id()).stream(), more.stream())
                        .distinct()
                        .toList());
    }

    private List<Location> leave(Id id, List<Location> kept, Instant keysEnd) {
        List<Location> left = state.places().of(id).stream()
                .filter(old -> kept.stream().noneMatch(location -> location.covers(old)))
                .toList();
        if (!left.isEmpty()) {
            Binding table = state.bindings().get(id).orElseThrow();
            add(List.of(new AccessEvent.PlacesHeld(table.path(), left, keysEnd), filesLeft(state, table, left)));
        }
        return left;
    }

    /** In one namespace, whoever reads a table without grants of its own could read the old one too, but for its guards. */
    private boolean opensNothing(Leftover leftover, Id id) {
        Binding table = state.bindings().get(id).orElseThrow();
        return leftover.table().equals(id)
                || (leftover.pathIn(state).parent().equals(table.path().parent())
                        && state.grants().on(table.securable()).allMatch(Grant::denies));
    }

    private void handOver(Id table, Predicate<Leftover> permitted) {
        List<Location> locations = state.places().of(table);
        List<Leftover> covered = locations.stream()
                .flatMap(state.places().leftovers()::overlapping)
                .distinct()
                .filter(leftover -> !leftover.without(locations).locations().equals(leftover.locations()))
                .filter(permitted)
                .toList();
        for (Leftover leftover : covered) {
            if (!leftover.table().equals(table)) {
                add(BindingEvents.guardsOf(state, leftover, table));
            }
            add(List.of(leftover.without(locations)));
        }
    }

    private void add(List<AccessEvent> more) {
        events.addAll(more);
        state = AccessFold.apply(state, state.revision(), state.time(), List.of(Change.byGateway(more)));
    }
}
