package io.floegate.eventlog.model;

import java.util.List;

/**
 * What a caller asks for, in the policy's terms.
 *
 * @param name the operation id of the route, such as {@code updateTable}
 * @param writes whether it would change a catalog or the access state
 */
public record Action(String name, boolean writes, List<Target> targets) {
    public Action {
        targets = List.copyOf(targets);
    }

    public static Action reading(String name, Target... targets) {
        return new Action(name, false, List.of(targets));
    }

    public static Action writing(String name, Target... targets) {
        return new Action(name, true, List.of(targets));
    }
}
