package io.floegate.eventlog.journal;

import io.floegate.eventlog.kafka.Topic;

/** An event does not fit into one record. Nothing was written, and trying again cannot help. */
public final class EventTooLargeException extends RuntimeException {
    EventTooLargeException(int bytes) {
        super("The request is too large to record: its event takes %d bytes, and the limit is %d"
                .formatted(bytes, Topic.MAX_CONTENT_BYTES));
    }
}
