package io.floegate.eventlog.event;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Locale;

/** How an allowed attempt ended. */
public enum Outcome {
    @JsonProperty("committed")
    COMMITTED,
    @JsonProperty("conflict")
    CONFLICT,
    @JsonProperty("rejected")
    REJECTED,
    @JsonProperty("not-forwarded")
    NOT_FORWARDED,
    @JsonProperty("unknown")
    UNKNOWN;

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
