package io.floegate.eventlog.event;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/**
 * The metadata files of one table or view before and after an attempt.
 *
 * @param baseLastSeen whether the base is only what the gateway saw before, since the upstream does not tell
 * @param newLastSeen whether the new one is only what it saw right after, which a later commit may have written
 */
public record Landing(
        @Nullable String uuid,
        @Nullable String baseMetadataLocation,
        @Nullable String newMetadataLocation,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean baseLastSeen,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean newLastSeen) {

    public static final Landing UNKNOWN = new Landing(null, null, null, false, false);
}
