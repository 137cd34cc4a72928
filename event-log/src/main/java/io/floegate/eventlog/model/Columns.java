package io.floegate.eventlog.model;

import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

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

    /** The column of that name; or else the one whose name differs only in case, as most engines read names. */
    public Optional<Integer> idOf(String name) {
        return names.entrySet().stream()
                .filter(column -> column.getValue().equalsIgnoreCase(name))
                .min(Comparator.comparing((Map.Entry<Integer, String> column) ->
                                !column.getValue().equals(name))
                        .thenComparing(Map.Entry::getKey))
                .map(Map.Entry::getKey);
    }

    /** The column, with the fields that are nested in it and those that it is nested in. */
    public Stream<Integer> touching(int id) {
        String name = names.getOrDefault(id, "") + ".";
        return names.entrySet().stream()
                .filter(column -> column.getValue().startsWith(name) || name.startsWith(column.getValue() + "."))
                .map(Map.Entry::getKey)
                .sorted();
    }
}
