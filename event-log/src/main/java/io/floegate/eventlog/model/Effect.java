package io.floegate.eventlog.model;

import com.fasterxml.jackson.annotation.JsonProperty;

/** Whether a grant gives a privilege or takes it away. */
public enum Effect {
    @JsonProperty("allow")
    ALLOW,
    @JsonProperty("deny")
    DENY
}
