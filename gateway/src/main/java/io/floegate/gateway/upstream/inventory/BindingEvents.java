package io.floegate.gateway.upstream.inventory;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.AccessEvent.Granted;
import io.floegate.eventlog.event.AccessEvent.InheritanceSet;
import io.floegate.eventlog.event.AccessEvent.ObjectBound;
import io.floegate.eventlog.event.AccessEvent.ObjectDetached;
import io.floegate.eventlog.event.AccessEvent.ObjectDropped;
import io.floegate.eventlog.event.AccessEvent.ObjectMoved;
import io.floegate.eventlog.event.AccessEvent.Revoked;
import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Edge;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Securable;
import io.floegate.gateway.enforce.ColumnLinks;
import io.floegate.projections.state.AccessState;
import io.floegate.projections.state.Binding;
import io.floegate.projections.state.Leftover;
import io.floegate.projections.state.Lineage;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Works out the events that keep rights with their objects. Each method gets the state to change, and the one that the finding dates from. */
@Internal
public final class BindingEvents {
    private BindingEvents() {}

    /**
     * The name was found to hold this UUID, or nothing.
     *
     * @param vacated the attached bindings with this UUID whose own names no longer hold it
     */
    public static List<AccessEvent> observed(
            AccessState state, AccessState before, ObjectPath path, @Nullable String uuid, Set<Id> vacated) {
        boolean outdated = !state.bindings().at(path).equals(before.bindings().at(path))
                || (uuid != null && !kin(state, path, uuid).equals(kin(before, path, uuid)));
        if (outdated) {
            return List.of();
        }
        List<AccessEvent> events = vacate(state, path);
        if (uuid == null) {
            return events;
        }
        List<Binding> origins = kin(state, path, uuid).stream()
                .filter(binding -> binding.status() == Binding.Status.DETACHED || vacated.contains(binding.id()))
                .toList();
        // With two possible origins there is no telling whose rights these are, so it gets neither's.
        if (origins.size() == 1 && !isBeingCreated(state, path)) {
            events.add(new ObjectMoved(origins.get(0).id(), path));
        } else {
            // A table without a UUID may have gained one, and still hold the same data.
            List<Binding> replaced = state.bindings().at(path).filter(old -> StandInUuid.is(old.uuid())).stream()
                    .toList();
            linkCopy(state, kin(state, path, uuid), replaced, mint(state, path, uuid, replaced, events), events);
        }
        return events;
    }

    /** What turns up at a name for which a register is under way, or got no answer, is a copy and not the original. */
    private static boolean isBeingCreated(AccessState state, ObjectPath path) {
        return Reservations.of(state, path, state.time()).findAny().isPresent();
    }

    /** The gateway created or registered an object. It always gets a new id, even if it copies a UUID. */
    public static List<AccessEvent> created(
            AccessState state, AccessState before, ObjectPath path, String uuid, boolean overwrites) {
        Optional<Binding> present = state.bindings().at(path);
        boolean mintedMeanwhile = present.filter(binding -> binding.uuid().equals(uuid)
                        && before.bindings().get(binding.id()).isEmpty())
                .isPresent();
        // The answer came late, and the name has passed to another object since.
        if (!mintedMeanwhile
                && present.isPresent()
                && !present.equals(before.bindings().at(path))) {
            return List.of();
        }
        List<Binding> replaced =
                overwrites ? before.bindings().at(path).stream().toList() : List.of();
        List<AccessEvent> events = new ArrayList<>();
        Id id;
        if (mintedMeanwhile) {
            id = present.orElseThrow().id();
            inheritGuards(state, replaced, present.orElseThrow().securable(), events);
            events.addAll(RuleSuccession.ofFiles(state, replaced, id, uuid));
        } else {
            events.addAll(vacate(state, path));
            id = mint(state, path, uuid, replaced, events);
        }
        // Whoever may register in another catalog gets the same data there.
        linkCopy(state, state.bindings().withUuid(uuid), replaced, id, events);
        replaced.forEach(binding -> events.add(new ObjectDropped(binding.id())));
        return events;
    }

    public static List<AccessEvent> renamed(AccessState state, Id object, ObjectPath from, ObjectPath to) {
        boolean settled = state.bindings()
                .get(object)
                .map(binding -> binding.status() == Binding.Status.DROPPED
                        || (binding.attached() && !binding.path().equals(from)))
                .orElse(true);
        if (settled) {
            return List.of();
        }
        List<AccessEvent> events = vacate(state, to);
        events.add(new ObjectMoved(object, to));
        return events;
    }

    /**
     * The namespace was dropped, or its path was found free. Its allows end, but not those that came since, which may be
     * meant for the next one. Its denies and its cut-off stay with the name.
     *
     * @param createdAt absent for a drop
     */
    public static List<AccessEvent> namespaceReset(
            AccessState state, AccessState before, ObjectPath path, @Nullable Instant createdAt) {
        Stream<AccessEvent> ended = state.grants()
                .on(new Securable.Container(path))
                .filter(grant ->
                        !grant.denies() && before.grants().get(grant.id()).isPresent())
                .map(Revoked::new);
        return Stream.concat(ended, Stream.of(new AccessEvent.NamespaceReset(path, createdAt)))
                .toList();
    }

    /** Gives a table what closed the leftover files that it takes over. */
    static List<AccessEvent> guardsOf(AccessState state, Leftover leftover, Id table) {
        var events = new ArrayList<AccessEvent>();
        state.bindings().get(leftover.table()).ifPresent(old -> {
            inheritGuards(state, List.of(old), new Securable.Entity(table), events);
            events.addAll(RuleSuccession.ofFiles(
                    state,
                    List.of(old),
                    table,
                    state.bindings().get(table).orElseThrow().uuid()));
            linkCopy(state, List.of(), List.of(old), table, events);
        });
        return events;
    }

    /** The other known objects of the same catalog and kind with this UUID. */
    public static List<Binding> kin(AccessState state, ObjectPath path, String uuid) {
        return state.bindings().withUuid(uuid).stream()
                .filter(binding -> binding.path().kind() == path.kind()
                        && binding.path().catalog().equals(path.catalog()))
                .toList();
    }

    private static List<AccessEvent> vacate(AccessState state, ObjectPath path) {
        var events = new ArrayList<AccessEvent>();
        state.bindings().at(path).ifPresent(binding -> events.add(new ObjectDetached(binding.id())));
        return events;
    }

    private static Id mint(
            AccessState state, ObjectPath path, String uuid, List<Binding> replaced, List<AccessEvent> events) {
        Id id = Id.random();
        events.add(new ObjectBound(id, path, uuid));
        inheritGuards(
                state,
                Stream.concat(kin(state, path, uuid).stream(), replaced.stream())
                        .toList(),
                new Securable.Entity(id),
                events);
        // Their grantees are the realm's, so masks and filters also hold for a copy in another catalog.
        events.addAll(RuleSuccession.ofFiles(
                state,
                Stream.concat(state.bindings().withUuid(uuid).stream(), replaced.stream())
                        .distinct()
                        .toList(),
                id,
                uuid));
        return id;
    }

    /**
     * A copy gets the tags of its originals, those to come included. An original that passes all its tags to a later
     * one needs no edge of its own.
     */
    private static void linkCopy(
            AccessState state, List<Binding> kin, List<Binding> replaced, Id copy, List<AccessEvent> events) {
        Lineage lineage = state.tags().lineage();
        // An edge keeps its source in the state, so a table that ends here gets one only if a tag is at stake.
        Predicate<Binding> matters =
                old -> replaced.stream().noneMatch(one -> one.id().equals(old.id()))
                        || !state.tags().carriedBy(old.path(), old.id()).isEmpty()
                        || !lineage.into(Asset.of(old.id())).isEmpty();
        List<Asset> originals = Stream.concat(kin.stream(), replaced.stream())
                .filter(matters)
                .sorted(Comparator.comparingLong(Binding::since).thenComparing(Binding::attached))
                .map(Binding::id)
                .filter(id -> !id.equals(copy))
                .distinct()
                .map(Asset::of)
                .toList();
        var later = new HashSet<>(originals);
        for (Asset original : originals) {
            later.remove(original);
            boolean passesOn = lineage.from(original).stream()
                    .anyMatch(edge -> later.contains(edge.target())
                            && edge.whole()
                            && edge.wholeUntilRun() == null
                            && edge.blocked().isEmpty()
                            && edge.propagation() == Edge.Propagation.ONE_TO_TWO);
            if (!passesOn) {
                new ColumnLinks(state)
                        .adding(Edge.reported(original, Asset.of(copy), true, List.of()))
                        .ifPresent(events::add);
            }
        }
    }

    /** A copy holds the same data, so it keeps what closes the original, and gains nothing that opens it. */
    private static void inheritGuards(
            AccessState state, List<Binding> originals, Securable copy, List<AccessEvent> events) {
        Function<Grant, List<?>> terms =
                deny -> Arrays.asList(deny.role(), deny.privilege(), deny.notBefore(), deny.expiresAt(), deny.refs());
        Set<List<?>> seen =
                state.grants().deniesOn(copy).stream().map(terms).collect(Collectors.toCollection(HashSet::new));
        originals.stream()
                .flatMap(binding -> state.grants().deniesOn(binding.securable()).stream())
                .filter(deny -> seen.add(terms.apply(deny)))
                .forEach(deny -> events.add(new Granted(deny.copiedTo(copy))));
        if (!state.grants().cutOff(copy)
                && originals.stream().anyMatch(binding -> state.grants().cutOff(binding.securable()))) {
            events.add(new InheritanceSet(copy, false));
        }
    }
}
