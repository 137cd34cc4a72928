package io.floegate.eventlog.chain;

import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import io.floegate.eventlog.event.Change;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The two kinds of record on the access topic, as they are stored inside the seal. */
final class AccessBody {
    static final int VERSION = 1;

    private AccessBody() {}

    /**
     * @param announce ids of keys that may seal from here on
     * @param retire ids of keys that may not
     * @param parts in place of the changes: digests of the parts whose data, joined, is their JSON array
     */
    @JsonPropertyOrder({"v", "type", "revision", "previous", "time"})
    record Revision(
            int v,
            String type,
            long revision,
            String previous,
            Instant time,
            @Nullable List<String> announce,
            @Nullable List<String> retire,
            @Nullable List<Change> changes,
            @Nullable List<String> parts) {
        static final String TYPE = "revision";

        /** Copying refuses a null entry, which makes the record one that cannot be read. */
        Revision {
            announce = announce == null ? null : List.copyOf(announce);
            retire = retire == null ? null : List.copyOf(retire);
            changes = changes == null ? null : List.copyOf(changes);
            parts = parts == null ? null : List.copyOf(parts);
        }
    }

    /** @param data in base64 */
    @JsonPropertyOrder({"v", "type", "revision"})
    record Part(int v, String type, long revision, String data) {
        static final String TYPE = "part";
    }
}
