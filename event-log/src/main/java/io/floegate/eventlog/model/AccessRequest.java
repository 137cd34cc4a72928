package io.floegate.eventlog.model;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A request for an expiring grant. It holds a name and not an object, since its maker may not be able to see that.
 *
 * @param on the parts of the name
 * @param privileges presets and privileges, as words
 * @param from when the grant is to begin; absent for the moment of the approval
 * @param extending an approved request, at whose end this one's time begins
 * @param deletion present if it asks for no grant, but for the gateway to delete files
 * @param promotion present if it asks for no grant, but for a change to a table's definition
 */
public record AccessRequest(
        Id id,
        Id requester,
        Grantee to,
        List<String> on,
        @Nullable Kind kind,
        List<String> privileges,
        Duration length,
        @Nullable Instant from,
        @Nullable Id extending,
        String reason,
        Instant madeAt,
        @Nullable Deletion deletion,
        @Nullable Promotion promotion) {
    public AccessRequest {
        on = List.copyOf(on);
        privileges = List.copyOf(privileges);
    }

    /** As it is remembered after its answer. */
    public AccessRequest withoutFiles() {
        return deletion == null
                ? this
                : new AccessRequest(
                        id,
                        requester,
                        to,
                        on,
                        kind,
                        privileges,
                        length,
                        from,
                        extending,
                        reason,
                        madeAt,
                        new Deletion(deletion.table(), deletion.count(), List.of()),
                        null);
    }

    /** Files to delete. They are tied to the table's id, so that a table which takes its name loses nothing. */
    public record Deletion(Id table, int count, List<Location> files) {
        public Deletion {
            files = List.copyOf(files);
        }
    }

    /**
     * How a request was answered.
     *
     * @param by the name of who answered
     * @param grants those that an approval made, which last from {@code from} until {@code until}
     */
    public record Answer(
            String by,
            Instant at,
            @Nullable String note,
            List<Id> grants,
            @Nullable Instant from,
            @Nullable Instant until) {
        public Answer {
            grants = List.copyOf(grants);
        }

        public boolean approves() {
            return until != null;
        }
    }
}
