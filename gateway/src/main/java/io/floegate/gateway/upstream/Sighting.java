package io.floegate.gateway.upstream;

import io.floegate.eventlog.model.ObjectPath;
import io.floegate.projections.state.AccessState;
import io.floegate.projections.state.Binding;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What an upstream has at a name.
 *
 * @param uuid absent for a namespace or function, and for a table whose metadata the upstream cannot read
 */
public record Sighting(boolean exists, @Nullable String uuid) {
    public static final Sighting NOTHING = new Sighting(false, null);
    static final Sighting SOMETHING = new Sighting(true, null);

    public static Sighting of(String uuid) {
        return new Sighting(true, uuid);
    }

    /** Whether the state's binding for the name, or its lack of one, fits what was seen. */
    public boolean agreesWith(AccessState state, ObjectPath path) {
        return (exists && uuid == null)
                || Objects.equals(
                        uuid, state.bindings().at(path).map(Binding::uuid).orElse(null));
    }
}
