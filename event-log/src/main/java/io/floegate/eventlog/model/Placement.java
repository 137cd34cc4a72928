package io.floegate.eventlog.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;

/**
 * A storage location that a request names for an object, or for one of its files.
 *
 * @param location normalised, or {@link #UNREADABLE}
 */
public record Placement(
        ObjectPath of,
        String location,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean file) {
    /** Stands for text that is no location. It is not kept, since it may hold a password. */
    public static final String UNREADABLE = "(unreadable)";

    /** The table and view properties that move files out of the main location. */
    public static final List<String> PATH_PROPERTIES =
            List.of("write.data.path", "write.metadata.path", "write.object-storage.path", "write.folder-storage.path");

    public static Placement ofDirectory(ObjectPath of, String text) {
        return new Placement(of, normalised(text), false);
    }

    public static Placement ofFile(ObjectPath of, String text) {
        return new Placement(of, normalised(text), true);
    }

    private static String normalised(String text) {
        return Location.parse(text).map(Location::text).orElse(UNREADABLE);
    }
}
