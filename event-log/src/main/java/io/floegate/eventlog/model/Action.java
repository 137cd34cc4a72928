package io.floegate.eventlog.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a caller asks for, in the policy's terms.
 *
 * @param name the operation id of the route, such as {@code updateTable}
 * @param writes whether it would change a catalog or the access state
 * @param placements what it says about locations; absent if that is nothing, or if its catalog does not guard them
 */
public record Action(
        String name,
        boolean writes,
        List<Target> targets,
        @Nullable List<Placement> placements) {
    public Action {
        targets = List.copyOf(targets);
        placements = placements == null || placements.isEmpty() ? null : List.copyOf(placements);
    }

    public static Action reading(String name, Target... targets) {
        return new Action(name, false, List.of(targets), null);
    }

    public static Action writing(String name, Target... targets) {
        return new Action(name, true, List.of(targets), null);
    }
}
