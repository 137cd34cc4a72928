package io.floegate.eventlog.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The columns of a table or view as the gateway last saw them.
 *
 * @param version the id of the table's current schema, or of the view's current version
 * @param names by field id; a nested field's is dotted
 * @param partial whether some are left out, so that any field may be one that is not named here
 */
public record Columns(
        int version,
        Map<Integer, String> names,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean partial) {
    public Columns {
        names = Map.copyOf(names);
    }

    public Columns(int version, Map<Integer, String> names) {
        this(version, names, false);
    }

    /**
     * The column of that name; or else the one whose name differs only in case, as most engines read names, unless the
     * exact one may have been left out.
     */
    public Optional<Integer> idOf(String name) {
        return names.entrySet().stream()
                .filter(column -> partial
                        ? column.getValue().equals(name)
                        : column.getValue().equalsIgnoreCase(name))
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
