package io.floegate.projections.state;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.model.Columns;
import io.floegate.eventlog.model.Id;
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
        PMap<Id, Columns> columns) {
    static final Bindings EMPTY =
            new Bindings(HashTreePMap.empty(), HashTreePMap.empty(), Index.empty(), HashTreePMap.empty());

    public Optional<Binding> get(Id id) {
        return Optional.ofNullable(byId.get(id));
    }

    public Optional<Binding> at(ObjectPath path) {
        return Optional.ofNullable(attached.get(path));
    }

    public Optional<Columns> columnsOf(Id id) {
        return Optional.ofNullable(columns.get(id));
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
                columns);
    }

    Bindings describe(Id id, Columns seen) {
        return new Bindings(byId, attached, idsByUuid, columns.plus(id, seen));
    }

    Bindings forget(Id id) {
        Bindings rest = minus(id);
        return new Bindings(rest.byId, rest.attached, rest.idsByUuid, columns.minus(id));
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
                columns);
    }
}
