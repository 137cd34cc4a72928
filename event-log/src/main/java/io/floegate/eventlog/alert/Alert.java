package io.floegate.eventlog.alert;

import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.ObjectPath;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Something in the activity that deserves a look.
 *
 * @param id the same on every node, since it comes from the kind, the subject and the window
 * @param decision one of the requests that raised it
 */
public record Alert(
        String id,
        String kind,
        Instant time,
        @Nullable String principal,
        ObjectPath path,
        @Nullable Id object,
        String message,
        @Nullable Id decision) {}
