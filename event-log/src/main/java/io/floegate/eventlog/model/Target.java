package io.floegate.eventlog.model;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An object that an action touches, and what it needs there.
 *
 * @param object the id of the table or view, which deciding fills in from the path unless it is given; under the service, that of a principal
 */
public record Target(
        ObjectPath path, List<Need> needs, @Nullable Id object) {
    public Target {
        needs = List.copyOf(needs);
    }

    public static Target of(ObjectPath path, Need... needs) {
        return new Target(path, List.of(needs), null);
    }

    public static Target of(ObjectPath path, Privilege... privileges) {
        return new Target(path, Stream.of(privileges).map(Need::of).toList(), null);
    }

    public Target boundTo(@Nullable Id id) {
        return new Target(path, needs, id);
    }
}
