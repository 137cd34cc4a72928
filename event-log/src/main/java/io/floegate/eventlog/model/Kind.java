package io.floegate.eventlog.model;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Locale;

/** What a path names. */
public enum Kind {
    @JsonProperty("service")
    SERVICE,
    @JsonProperty("catalog")
    CATALOG,
    @JsonProperty("namespace")
    NAMESPACE,
    @JsonProperty("table")
    TABLE,
    @JsonProperty("view")
    VIEW,
    @JsonProperty("function")
    FUNCTION;

    private final String label = name().toLowerCase(Locale.ROOT);

    public String label() {
        return label;
    }

    public boolean holdsOthers() {
        return this == SERVICE || this == CATALOG || this == NAMESPACE;
    }

    /** Whether rights bind to a minted id, which follows the object, rather than to the path. */
    public boolean hasIdentity() {
        return this == TABLE || this == VIEW;
    }
}
