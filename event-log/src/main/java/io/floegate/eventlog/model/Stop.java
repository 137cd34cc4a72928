package io.floegate.eventlog.model;

import org.jspecify.annotations.Nullable;

/**
 * A suspension: an order to refuse the requests of a job, of a principal, or of one principal's job.
 *
 * @param byAdministrator whether only an administrator can undo it
 */
public record Stop(
        Scope scope, boolean byAdministrator, @Nullable String reason) {
    /** A principal is matched as the subject of a request, and as its actor. */
    public record Scope(@Nullable String job, @Nullable Id principal) {
        public boolean covers(Id subject, @Nullable Id actor, @Nullable String ofJob) {
            return (job == null || job.equals(ofJob))
                    && (principal == null || principal.equals(subject) || principal.equals(actor));
        }
    }
}
