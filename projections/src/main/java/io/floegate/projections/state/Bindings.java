package io.floegate.projections.state;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Columns;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Location;
import io.floegate.eventlog.model.ObjectPath;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/** The known tables and views. A name has at most one; a UUID may have several, since registering copies it. */
public record Bindings(
        PMap<Id, Binding> byId,
        PMap<ObjectPath, Binding> attached,
        Index<String, Id> idsByUuid,
        PMap<Id, AccessEvent.ObjectDescribed> descriptions,
        Index<Location, Id> idsByLocation) {
    static final Bindings EMPTY = new Bindings(
            HashTreePMap.empty(), HashTreePMap.empty(), Index.empty(), HashTreePMap.empty(), Index.empty());

    public Optional<Binding> get(Id id) {
        return Optional.ofNullable(byId.get(id));
    }

    public Optional<Binding> at(ObjectPath path) {
        return Optional.ofNullable(attached.get(path));
    }

    public Optional<AccessEvent.ObjectDescribed> descriptionOf(Id id) {
        return Optional.ofNullable(descriptions.get(id));
    }

    public Optional<Columns> columnsOf(Id id) {
        return descriptionOf(id).map(AccessEvent.ObjectDescribed::columns);
    }

    /** The attached tables whose main location is this one, or else the nearest above it. */
    public List<Id> around(Location location) {
        for (String text = location.text(); text.contains("/"); text = text.substring(0, text.lastIndexOf('/'))) {
            List<Id> found = idsByLocation.get(new Location(text)).stream()
                    .filter(id -> get(id).filter(Binding::attached).isPresent())
                    .toList();
            if (!found.isEmpty()) {
                return found;
            }
        }
        return List.of();
    }

    /** The newest table of any status whose main location this is. */
    public Optional<Id> lastAt(Location location) {
        return idsByLocation.get(location).stream()
                .flatMap(id -> get(id).stream())
                .max(Comparator.comparingLong(Binding::since))
                .map(Binding::id);
    }

    /** In every catalog and of every status, oldest first. */
    public List<Binding> withUuid(String uuid) {
        return idsByUuid.get(uuid).stream()
                .map(id -> requireNonNull(byId.get(id)))
                .sorted(Comparator.comparingLong(Binding::since)
                        .thenComparing(binding -> binding.id().value()))
                .toList();
    }

    Bindings plus(Binding binding) {
        Bindings rest = minus(binding.id());
        return new Bindings(
                rest.byId.plus(binding.id(), binding),
                binding.attached() ? rest.attached.plus(binding.path(), binding) : rest.attached,
                rest.idsByUuid.plus(binding.uuid(), binding.id()),
                descriptions,
                idsByLocation);
    }

    Bindings describe(AccessEvent.ObjectDescribed seen) {
        Index<Location, Id> rest = withoutLocationOf(seen.object());
        return new Bindings(
                byId,
                attached,
                idsByUuid,
                descriptions.plus(seen.object(), seen),
                seen.location() == null ? rest : rest.plus(seen.location(), seen.object()));
    }

    Bindings forget(Id id) {
        Bindings rest = minus(id);
        return new Bindings(rest.byId, rest.attached, rest.idsByUuid, descriptions.minus(id), withoutLocationOf(id));
    }

    private Index<Location, Id> withoutLocationOf(Id id) {
        return descriptionOf(id)
                .map(AccessEvent.ObjectDescribed::location)
                .map(old -> idsByLocation.minus(old, id))
                .orElse(idsByLocation);
    }

    private Bindings minus(Id id) {
        Binding old = byId.get(id);
        if (old == null) {
            return this;
        }
        boolean holdsName = old.equals(attached.get(old.path()));
        return new Bindings(
                byId.minus(id),
                holdsName ? attached.minus(old.path()) : attached,
                idsByUuid.minus(old.uuid(), id),
                descriptions,
                idsByLocation);
    }
}
