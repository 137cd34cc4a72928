package io.floegate.projections.state;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/**
 * Finds tables and views by a name in any spelling, and by a name that they have left.
 *
 * @param spelledOtherwise the attached ones whose names are not folded already, by {@link #keyOf}
 * @param formerHolders the last one to leave each name, for as long as the state knows it
 */
@Internal
public record TableNames(
        Index<ObjectPath, Id> spelledOtherwise,
        PMap<ObjectPath, FormerHolder> formerHolders,
        Index<Id, ObjectPath> namesLeft) {
    static final TableNames EMPTY = new TableNames(Index.empty(), HashTreePMap.empty(), Index.empty());

    /** @param tagged whether it carried a tag when it left the name */
    public record FormerHolder(Id object, boolean tagged, Instant leftAt) {}

    /** The same for a table and a view, and for all spellings. */
    public static ObjectPath keyOf(ObjectPath name) {
        return new ObjectPath(Kind.TABLE, name.parts()).folded();
    }

    /** The attached tables and views of that name, in any spelling. */
    public Stream<Binding> holdersOf(ObjectPath name, Bindings bindings) {
        ObjectPath key = keyOf(name);
        return Stream.concat(
                Stream.of(key, new ObjectPath(Kind.VIEW, key.parts())).flatMap(path -> bindings.at(path).stream()),
                spelledOtherwise.get(key).stream().flatMap(id -> bindings.get(id).stream()));
    }

    public Optional<FormerHolder> formerHolderOf(ObjectPath name) {
        return Optional.ofNullable(formerHolders.get(keyOf(name)));
    }

    TableNames taken(Binding binding) {
        ObjectPath key = keyOf(binding.path());
        return !binding.attached() || key.parts().equals(binding.path().parts())
                ? this
                : new TableNames(spelledOtherwise.plus(key, binding.id()), formerHolders, namesLeft);
    }

    TableNames left(Binding binding, boolean tagged, Instant now) {
        if (!binding.attached()) {
            return this;
        }
        ObjectPath key = keyOf(binding.path());
        FormerHolder earlier = formerHolders.get(key);
        return new TableNames(
                spelledOtherwise.minus(key, binding.id()),
                formerHolders.plus(key, new FormerHolder(binding.id(), tagged, now)),
                (earlier == null ? namesLeft : namesLeft.minus(earlier.object(), key)).plus(binding.id(), key));
    }

    TableNames forget(Id object) {
        return new TableNames(
                spelledOtherwise,
                formerHolders.minusAll(namesLeft.get(object)),
                new Index<>(namesLeft.entries().minus(object)));
    }
}
