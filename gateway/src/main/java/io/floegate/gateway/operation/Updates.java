package io.floegate.gateway.operation;

import static io.floegate.eventlog.model.Privilege.TABLE_ADD_PARTITION_SPEC;
import static io.floegate.eventlog.model.Privilege.TABLE_ADD_SCHEMA;
import static io.floegate.eventlog.model.Privilege.TABLE_ADD_SNAPSHOT;
import static io.floegate.eventlog.model.Privilege.TABLE_ADD_SORT_ORDER;
import static io.floegate.eventlog.model.Privilege.TABLE_ASSIGN_UUID;
import static io.floegate.eventlog.model.Privilege.TABLE_MANAGE_ENCRYPTION_KEYS;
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
import static io.floegate.eventlog.model.Privilege.VIEW_WRITE_PROPERTIES;
import static java.util.Map.entry;

import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.http.Refusal;
import java.util.Map;
import java.util.Set;

/** The closed sets of update actions and requirement types, and the privilege for each action. */
final class Updates {
    private static final Map<String, Privilege> TABLE_ACTIONS = Map.ofEntries(
            entry("assign-uuid", TABLE_ASSIGN_UUID),
            entry("upgrade-format-version", TABLE_UPGRADE_FORMAT_VERSION),
            entry("add-schema", TABLE_ADD_SCHEMA),
            entry("set-current-schema", TABLE_SET_CURRENT_SCHEMA),
            entry("remove-schemas", TABLE_REMOVE_SCHEMAS),
            entry("add-spec", TABLE_ADD_PARTITION_SPEC),
            entry("set-default-spec", TABLE_SET_DEFAULT_PARTITION_SPEC),
            entry("remove-partition-specs", TABLE_REMOVE_PARTITION_SPECS),
            entry("add-sort-order", TABLE_ADD_SORT_ORDER),
            entry("set-default-sort-order", TABLE_SET_DEFAULT_SORT_ORDER),
            entry("add-snapshot", TABLE_ADD_SNAPSHOT),
            entry("set-snapshot-ref", TABLE_SET_SNAPSHOT_REF),
            entry("remove-snapshots", TABLE_REMOVE_SNAPSHOTS),
            entry("remove-snapshot-ref", TABLE_REMOVE_SNAPSHOT_REF),
            entry("set-location", TABLE_SET_LOCATION),
            entry("set-properties", TABLE_SET_PROPERTIES),
            entry("remove-properties", TABLE_REMOVE_PROPERTIES),
            entry("set-statistics", TABLE_SET_STATISTICS),
            entry("remove-statistics", TABLE_REMOVE_STATISTICS),
            entry("set-partition-statistics", TABLE_SET_PARTITION_STATISTICS),
            entry("remove-partition-statistics", TABLE_REMOVE_PARTITION_STATISTICS),
            entry("add-encryption-key", TABLE_MANAGE_ENCRYPTION_KEYS),
            entry("remove-encryption-key", TABLE_MANAGE_ENCRYPTION_KEYS));

    private static final Set<String> VIEW_ACTIONS = Set.of(
            "assign-uuid",
            "upgrade-format-version",
            "add-schema",
            "set-location",
            "set-properties",
            "remove-properties",
            "add-view-version",
            "set-current-view-version");

    private static final Set<String> TABLE_REQUIREMENTS = Set.of(
            "assert-create",
            "assert-table-uuid",
            "assert-ref-snapshot-id",
            "assert-last-assigned-field-id",
            "assert-current-schema-id",
            "assert-last-assigned-partition-id",
            "assert-default-spec-id",
            "assert-default-sort-order-id");

    private Updates() {}

    static Privilege privilegeFor(Kind kind, String action) {
        Privilege privilege = kind == Kind.TABLE
                ? TABLE_ACTIONS.get(action)
                : VIEW_ACTIONS.contains(action) ? VIEW_WRITE_PROPERTIES : null;
        if (privilege == null) {
            throw Refusal.badRequest("Unknown update action '%.64s' for a %s".formatted(action, kind.label()));
        }
        return privilege;
    }

    static void checkRequirement(Kind kind, String type) {
        if (!(kind == Kind.TABLE ? TABLE_REQUIREMENTS.contains(type) : type.equals("assert-view-uuid"))) {
            throw Refusal.badRequest("Unknown requirement type '%.64s' for a %s".formatted(type, kind.label()));
        }
    }
}
