package io.floegate.gateway.upstream;

import io.floegate.eventlog.model.Location;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.projections.state.AccessState;
import io.floegate.projections.state.Binding;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What an upstream has at a name.
 *
 * @param uuid absent for a namespace or function, and for a table whose metadata the upstream cannot read
 * @param locations of a table, the main one first; none if that cannot be read
 * @param keepsFiles whether the table says that its files must outlive it
 * @param metadataFile the current one, if the upstream names it
 */
public record Sighting(
        boolean exists,
        @Nullable String uuid,
        List<Location> locations,
        boolean keepsFiles,
        @Nullable String metadataFile,
        @Nullable MetadataReply metadata) {
    public static final Sighting NOTHING = new Sighting(false, null, List.of(), false, null, null);
    static final Sighting SOMETHING = new Sighting(true, null, List.of(), true, null, null);

    /** Fails with a 502 if the metadata has no UUID. */
    public static Sighting of(MetadataReply metadata) {
        List<String> texts = metadata.locations();
        boolean readable = !texts.isEmpty() && Location.parse(texts.get(0)).isPresent();
        return new Sighting(
                true,
                metadata.requireUuid(),
                readable
                        ? texts.stream()
                                .flatMap(text -> Location.parse(text).stream())
                                .distinct()
                                .toList()
                        : List.of(),
                metadata.keepsFiles(),
                metadata.metadataLocation(),
                metadata);
    }

    /** Whether the state's binding for the name, or its lack of one, fits what was seen. */
    public boolean agreesWith(AccessState state, ObjectPath path) {
        return (exists && uuid == null)
                || Objects.equals(
                        uuid, state.bindings().at(path).map(Binding::uuid).orElse(null));
    }

    /** When each of its snapshots was made, by id. It reads the whole metadata. */
    public Map<Long, Instant> snapshotTimes() {
        return metadata == null ? Map.of() : metadata.snapshotTimes();
    }

    /** The name's binding, if it is of the object that was seen. */
    Optional<Binding> bindingIn(AccessState state, ObjectPath path) {
        return state.bindings().at(path).filter(binding -> binding.uuid().equals(uuid()));
    }
}
