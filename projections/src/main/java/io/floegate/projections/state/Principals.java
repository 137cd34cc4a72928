package io.floegate.projections.state;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Principal;
import io.floegate.projections.collect.KeySet;
import io.floegate.projections.collect.TrieMap;
import java.util.Collection;
import java.util.Optional;
import org.pcollections.PMap;
import org.pcollections.PSet;

/**
 * The principals, by id, name and client id.
 *
 * @param deletedNames of those that were stopped or disabled when they were deleted, until another takes the name. An engine that knows users only by name must not take one for a stranger
 */
public record Principals(
        PMap<Id, Principal> byId,
        PMap<String, Id> idByName,
        PMap<String, Id> idByClientId,
        @Internal PSet<String> deletedNames) {
    static final Principals EMPTY = new Principals(TrieMap.empty(), TrieMap.empty(), TrieMap.empty());

    public Principals(PMap<Id, Principal> byId, PMap<String, Id> idByName, PMap<String, Id> idByClientId) {
        this(byId, idByName, idByClientId, KeySet.empty());
    }

    public Optional<Principal> get(Id id) {
        return Optional.ofNullable(byId.get(id));
    }

    public Optional<Principal> named(String name) {
        return Optional.ofNullable(idByName.get(name)).flatMap(this::get);
    }

    public Optional<Principal> withClientId(String clientId) {
        return Optional.ofNullable(idByClientId.get(clientId)).flatMap(this::get);
    }

    public Collection<Principal> all() {
        return byId.values();
    }

    Principals plus(Principal principal) {
        Principals rest = without(principal.id(), deletedNames);
        return new Principals(
                rest.byId.plus(principal.id(), principal),
                rest.idByName.plus(principal.name(), principal.id()),
                rest.idByClientId.plus(principal.clientId(), principal.id()),
                deletedNames.minus(principal.name()));
    }

    Principals minus(Id id, boolean stopped) {
        return get(id).map(old -> without(id, stopped ? deletedNames.plus(old.name()) : deletedNames))
                .orElse(this);
    }

    private Principals without(Id id, PSet<String> deleted) {
        return get(id).map(old -> new Principals(
                        byId.minus(id), idByName.minus(old.name()), idByClientId.minus(old.clientId()), deleted))
                .orElse(this);
    }
}
