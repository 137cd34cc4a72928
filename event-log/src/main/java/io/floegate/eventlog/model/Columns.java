package io.floegate.eventlog.model;

import java.util.Map;

/**
 * The columns of a table or view as the gateway last saw them.
 *
 * @param version the id of the table's current schema, or of the view's current version
 * @param names by field id; a nested field's is dotted
 */
public record Columns(int version, Map<Integer, String> names) {
    public Columns {
        names = Map.copyOf(names);
    }
}
