package io.floegate.gateway.config;

import java.util.Locale;

/** What kind of thing a request does upstream. Each kind can have its own login there. */
public enum Capability {
    READ,
    /** Changes to a table's snapshots, refs and statistics. */
    COMMIT,
    /** Every other change. */
    DDL;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
