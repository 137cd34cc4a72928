package io.floegate.eventlog.model;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A planned change that makes a table's definition like that of another, usually of another environment.
 *
 * @param uuid the table's when the plan was made; absent if the plan creates it, as {@code before} then is
 * @param before the fingerprint of the table's definition when the plan was made
 * @param after the one that it will have
 * @param changes in words, for the approver
 * @param body of the request to the catalog, as JSON
 */
public record Promotion(
        Source source,
        @Nullable String uuid,
        @Nullable String before,
        String after,
        List<String> changes,
        String body) {
    public Promotion {
        changes = List.copyOf(changes);
    }

    /**
     * @param gateway the one that serves it, if that is another; all of this is then the requester's word
     * @param object its id in this realm
     */
    public record Source(
            ObjectPath path,
            String uuid,
            @Nullable String gateway,
            @Nullable Id object) {}
}
