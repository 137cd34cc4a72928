package io.floegate.eventlog.model;

import java.time.Instant;
import java.util.Map;

/**
 * A verdict with every input that is not in the access state, so that it can be made again from the log.
 *
 * @param revision of the state it was made on. Inside a change, that state also holds the earlier changes of the same record.
 * @param policy the digest of the bundle
 * @param inputVersion of the policy input's schema
 */
public record Decision(
        Id id,
        Instant time,
        long revision,
        String policy,
        int inputVersion,
        Subject subject,
        Action action,
        Map<String, CatalogSettings> catalogs,
        Verdict verdict) {
    public Decision {
        catalogs = Map.copyOf(catalogs);
    }

    public boolean allowed() {
        return verdict.allowed();
    }
}
