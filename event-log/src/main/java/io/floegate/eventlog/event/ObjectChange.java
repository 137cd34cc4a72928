package io.floegate.eventlog.event;

import io.floegate.eventlog.model.ObjectPath;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an attempt asks to do to one object.
 *
 * @param updates the actions of a commit, such as {@code add-snapshot}
 * @param renameTo the destination of a rename
 */
public record ObjectChange(
        ObjectPath path,
        @Nullable String uuid,
        List<String> updates,
        List<String> refs,
        List<Long> snapshots,
        @Nullable ObjectPath renameTo) {
    public ObjectChange {
        updates = List.copyOf(updates);
        refs = List.copyOf(refs);
        snapshots = List.copyOf(snapshots);
    }

    public static ObjectChange of(ObjectPath path) {
        return new ObjectChange(path, null, List.of(), List.of(), List.of(), null);
    }

    public ObjectChange withUuid(@Nullable String known) {
        return new ObjectChange(path, known, updates, refs, snapshots, renameTo);
    }
}
