package io.floegate.eventlog.model;

import static io.floegate.eventlog.model.Privilege.FUNCTION_READ;
import static io.floegate.eventlog.model.Privilege.NAMESPACE_FULL_METADATA;
import static io.floegate.eventlog.model.Privilege.NAMESPACE_READ_PROPERTIES;
import static io.floegate.eventlog.model.Privilege.TABLE_ADD_PARTITION_SPEC;
import static io.floegate.eventlog.model.Privilege.TABLE_ADD_SCHEMA;
import static io.floegate.eventlog.model.Privilege.TABLE_ADD_SNAPSHOT;
import static io.floegate.eventlog.model.Privilege.TABLE_ADD_SORT_ORDER;
import static io.floegate.eventlog.model.Privilege.TABLE_ASSIGN_UUID;
import static io.floegate.eventlog.model.Privilege.TABLE_CREATE;
import static io.floegate.eventlog.model.Privilege.TABLE_DELETE_FILES;
import static io.floegate.eventlog.model.Privilege.TABLE_DROP;
import static io.floegate.eventlog.model.Privilege.TABLE_READ_DATA;
import static io.floegate.eventlog.model.Privilege.TABLE_REMOVE_PARTITION_SPECS;
import static io.floegate.eventlog.model.Privilege.TABLE_REMOVE_PARTITION_STATISTICS;
import static io.floegate.eventlog.model.Privilege.TABLE_REMOVE_PROPERTIES;
import static io.floegate.eventlog.model.Privilege.TABLE_REMOVE_SCHEMAS;
import static io.floegate.eventlog.model.Privilege.TABLE_REMOVE_SNAPSHOTS;
import static io.floegate.eventlog.model.Privilege.TABLE_REMOVE_SNAPSHOT_REF;
import static io.floegate.eventlog.model.Privilege.TABLE_REMOVE_STATISTICS;
import static io.floegate.eventlog.model.Privilege.TABLE_SET_CURRENT_SCHEMA;
import static io.floegate.eventlog.model.Privilege.TABLE_SET_DEFAULT_PARTITION_SPEC;
import static io.floegate.eventlog.model.Privilege.TABLE_SET_DEFAULT_SORT_ORDER;
import static io.floegate.eventlog.model.Privilege.TABLE_SET_LOCATION;
import static io.floegate.eventlog.model.Privilege.TABLE_SET_PARTITION_STATISTICS;
import static io.floegate.eventlog.model.Privilege.TABLE_SET_PROPERTIES;
import static io.floegate.eventlog.model.Privilege.TABLE_SET_SNAPSHOT_REF;
import static io.floegate.eventlog.model.Privilege.TABLE_SET_STATISTICS;
import static io.floegate.eventlog.model.Privilege.TABLE_UPGRADE_FORMAT_VERSION;
import static io.floegate.eventlog.model.Privilege.TABLE_WRITE_FILES;
import static io.floegate.eventlog.model.Privilege.VIEW_FULL_METADATA;
import static io.floegate.eventlog.model.Privilege.VIEW_READ_PROPERTIES;

import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** A named set of privileges that is enough, by itself, for one kind of job. Each includes reading. */
public enum Preset {
    READER,
    WRITER,
    DDL,
    MAINTAINER;

    /** The property by which a role that was made to carry a preset names it. */
    public static final String PROPERTY = "floegate.preset";

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    /** The privileges that a word stands for on an object: a preset's, or the one of that name. */
    public static Set<Privilege> expand(String word, Kind on) {
        String name = word.strip().toUpperCase(Locale.ROOT);
        for (Preset preset : values()) {
            if (preset.name().equals(name) && !preset.privilegesOn(on).isEmpty()) {
                return preset.privilegesOn(on);
            }
        }
        for (Privilege privilege : Privilege.values()) {
            if (privilege.name().equals(name)) {
                if (!privilege.grantableOn(on)) {
                    throw new IllegalArgumentException("%s cannot be granted on a %s".formatted(name, on.label()));
                }
                return EnumSet.of(privilege);
            }
        }
        throw new IllegalArgumentException(
                "'%s' is neither a privilege nor a preset (reader, writer, ddl, maintainer) for a %s"
                        .formatted(word, on.label()));
    }

    public Set<Privilege> privilegesOn(Kind kind) {
        var privileges = EnumSet.of(TABLE_READ_DATA, VIEW_READ_PROPERTIES, NAMESPACE_READ_PROPERTIES, FUNCTION_READ);
        privileges.addAll(beyondReading());
        privileges.removeIf(privilege -> !privilege.grantableOn(kind));
        return privileges;
    }

    private List<Privilege> beyondReading() {
        return switch (this) {
            case READER -> List.of();
            // Trino follows each insert with a commit of statistics.
            case WRITER -> List.of(TABLE_ADD_SNAPSHOT, TABLE_SET_SNAPSHOT_REF, TABLE_SET_STATISTICS, TABLE_WRITE_FILES);
            // CTAS and REPLACE write data, and Trino's REPLACE sends the location again.
            case DDL ->
                List.of(
                        NAMESPACE_FULL_METADATA,
                        VIEW_FULL_METADATA,
                        TABLE_CREATE,
                        TABLE_DROP,
                        TABLE_ASSIGN_UUID,
                        TABLE_UPGRADE_FORMAT_VERSION,
                        TABLE_ADD_SCHEMA,
                        TABLE_SET_CURRENT_SCHEMA,
                        TABLE_ADD_PARTITION_SPEC,
                        TABLE_SET_DEFAULT_PARTITION_SPEC,
                        TABLE_ADD_SORT_ORDER,
                        TABLE_SET_DEFAULT_SORT_ORDER,
                        TABLE_SET_LOCATION,
                        TABLE_SET_PROPERTIES,
                        TABLE_REMOVE_PROPERTIES,
                        TABLE_ADD_SNAPSHOT,
                        TABLE_SET_SNAPSHOT_REF,
                        TABLE_REMOVE_SNAPSHOT_REF,
                        TABLE_SET_STATISTICS,
                        TABLE_WRITE_FILES);
            case MAINTAINER ->
                List.of(
                        TABLE_ADD_SNAPSHOT,
                        TABLE_SET_SNAPSHOT_REF,
                        TABLE_REMOVE_SNAPSHOTS,
                        TABLE_REMOVE_SNAPSHOT_REF,
                        TABLE_SET_STATISTICS,
                        TABLE_REMOVE_STATISTICS,
                        TABLE_SET_PARTITION_STATISTICS,
                        TABLE_REMOVE_PARTITION_STATISTICS,
                        TABLE_REMOVE_SCHEMAS,
                        TABLE_REMOVE_PARTITION_SPECS,
                        TABLE_WRITE_FILES,
                        TABLE_DELETE_FILES);
        };
    }
}
