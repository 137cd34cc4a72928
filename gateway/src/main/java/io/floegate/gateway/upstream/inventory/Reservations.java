package io.floegate.gateway.upstream.inventory;

import static io.vertx.core.Future.succeededFuture;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.Change;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Location;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Placement;
import io.floegate.eventlog.model.Staging;
import io.floegate.gateway.config.CatalogConfig;
import io.floegate.gateway.enforce.Enforcer;
import io.floegate.gateway.enforce.Inquiry;
import io.floegate.gateway.enforce.LeftoverRights;
import io.floegate.gateway.enforce.LocationGuard;
import io.floegate.gateway.enforce.MoveGains;
import io.floegate.gateway.enforce.Permit;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.upstream.Inventory;
import io.floegate.projections.state.AccessFold;
import io.floegate.projections.state.AccessState;
import io.floegate.projections.state.Binding;
import io.floegate.projections.state.Places;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/**
 * Reserves the locations that a write is about to give a table. The location guard is asked again in the log's own order,
 * so of two requests for one place, on any nodes, only one gets it.
 */
@Internal
public final class Reservations {
    private static final Duration LONGEST = Duration.ofDays(1);

    /** The create itself; and to undo it, a look-up, the drop and another look-up. */
    private static final int CALLS_OF_A_CREATE = 4;

    private final CatalogConfig catalog;
    private final Inventory inventory;
    private final Enforcer enforcer;

    public Reservations(CatalogConfig catalog, Inventory inventory, Enforcer enforcer) {
        this.catalog = catalog;
        this.inventory = inventory;
        this.enforcer = enforcer;
    }

    /**
     * Fails with a 403 if the guard objects.
     *
     * @param claims by table; a table without any reserves only its name
     * @param created whether the upstream has made the tables already
     */
    public Future<Void> reserve(Permit permit, Map<ObjectPath, List<Placement>> claims, boolean created) {
        Instant until = enforcer.now().plus(lengthFor(catalog));
        return inventory
                .note(state -> {
                    check(permit.inquiry().in(state), claims, created);
                    return claims.entrySet().stream()
                            .<AccessEvent>map(claim -> new AccessEvent.LocationsReserved(
                                    permit.decision().id(),
                                    claim.getKey(),
                                    claim.getValue().stream()
                                            .map(place -> new Location(place.location()))
                                            .distinct()
                                            .toList(),
                                    until))
                            .toList();
                })
                .mapEmpty();
    }

    /** Throws the guard's first objection, as a 403. */
    public static void check(Inquiry inquiry, Map<ObjectPath, List<Placement>> claims, boolean created) {
        new LocationGuard(inquiry)
                .objections(claims.values().stream().flatMap(List::stream).toList(), created).stream()
                        .findFirst()
                        .flatMap(LocationGuard::describe)
                        .ifPresent(objection -> {
                            throw Refusal.forbidden("%s is not %s: %s"
                                    .formatted(
                                            claims.keySet().iterator().next(),
                                            created ? "created" : "put there",
                                            objection));
                        });
        claims.forEach((table, placements) -> requireNoGain(inquiry, table, placements));
    }

    /** To drop a table and put another over its files is to move it. */
    private static void requireNoGain(Inquiry inquiry, ObjectPath table, List<Placement> placements) {
        AccessState state = inquiry.state();
        if (placements.stream()
                .flatMap(placement -> state.places().leftovers().overlapping(new Location(placement.location())))
                .distinct()
                .anyMatch(leftover -> !MoveGains.of(inquiry, leftover.target(state, List.of()), table.parent())
                        .isEmpty())) {
            throw Refusal.forbidden(
                    "%s cannot take over files that a table of another namespace left: the caller would gain rights on them. See 'floegate catalog leftovers'"
                            .formatted(table));
        }
    }

    /**
     * Whether the table is one that a register has just put on another's files, before the guard has checked the reply.
     * Recorded there, it would shut their readers out and take over their leftovers.
     */
    public static boolean awaitsGuard(
            AccessState state, CatalogConfig catalog, ObjectPath table, List<Location> locations, Instant now) {
        Places places = state.places();
        if (state.bindings()
                .at(table)
                .filter(known -> places.of(known.id()).isEmpty())
                .isEmpty()) {
            return false;
        }
        // An older reservation is of a request that got no answer, and whose check will never come.
        Duration rest = lengthFor(catalog).minus(catalog.timeout().multipliedBy(CALLS_OF_A_CREATE));
        List<Staging> underWay =
                of(state, table, rest.isNegative() ? now : now.plus(rest)).toList();
        return !underWay.isEmpty()
                && locations.stream()
                        .filter(location -> underWay.stream()
                                .noneMatch(agreed -> agreed.locations().contains(location)))
                        .anyMatch(location ->
                                places.overlapping(location).findAny().isPresent()
                                        || places.leftovers()
                                                .overlapping(location)
                                                .findAny()
                                                .isPresent());
    }

    /** If a write gets no answer, its reservation must last until a sync has found out what became of it. */
    private static Duration lengthFor(CatalogConfig catalog) {
        return Collections.min(
                List.of(LONGEST, catalog.syncInterval().plus(catalog.timeout()).multipliedBy(2)));
    }

    /** Under any spelling of the name, since some upstreams ignore case. */
    static Stream<Staging> of(AccessState state, ObjectPath table, Instant now) {
        return state.places()
                .stagedAt(now)
                .filter(staging ->
                        staging.isReservation() && staging.path().folded().equals(table.folded()));
    }

    /** For a write that was applied: its tables take over the leftover files that the caller may give them. It never fails. */
    public Future<Void> fulfil(Permit permit) {
        return end(permit, (state, reserved) -> {
            Binding table = state.bindings().at(reserved.path()).orElse(null);
            if (table == null) {
                return List.of();
            }
            var rights = new LeftoverRights(permit.inquiry().in(state));
            boolean isNew = permit.state().bindings().get(table.id()).isEmpty();
            return LeftoverEvents.takenOver(
                    state, table.id(), leftover -> rights.mayTakeOver(leftover, table.path(), isNew));
        });
    }

    /** For a write that certainly left nothing behind. It never fails. */
    public Future<Void> cancel(Permit permit) {
        return end(permit, (state, reserved) -> List.of());
    }

    /** A reservation that cannot be ended runs out by itself. */
    private Future<Void> end(Permit permit, BiFunction<AccessState, Staging, List<AccessEvent>> sequel) {
        Id decision = permit.decision().id();
        List<Staging> own = enforcer.lastKnown()
                .places()
                .stagedAt(enforcer.now())
                .filter(staging -> staging.isReservation() && staging.uuid().equals(decision.value()))
                .toList();
        if (own.isEmpty()) {
            return succeededFuture();
        }
        return inventory
                .note(before -> {
                    var events = new ArrayList<AccessEvent>(List.of(new AccessEvent.ReservationEnded(decision)));
                    AccessState state = before;
                    for (Staging reserved : own) {
                        List<AccessEvent> more = sequel.apply(state, reserved);
                        events.addAll(more);
                        state = AccessFold.apply(
                                state, state.revision(), state.time(), List.of(Change.byGateway(more)));
                    }
                    return events;
                })
                .<Void>mapEmpty()
                .otherwiseEmpty();
    }
}
