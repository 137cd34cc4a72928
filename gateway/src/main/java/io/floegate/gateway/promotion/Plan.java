package io.floegate.gateway.promotion;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Refusal;
import io.vertx.core.buffer.Buffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.MetadataUpdateParser;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.ReplaceSortOrder;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortField;
import org.apache.iceberg.SortOrderParser;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.UpdatePartitionSpec;
import org.apache.iceberg.UpdateProperties;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.types.TypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * What makes a table like another.
 *
 * @param body of the commit, or of the create if there is no such table yet
 * @param left the differences that stay
 * @param before the fingerprint of the table's definition; absent if there is no such table yet
 */
public record Plan(
        ObjectNode body,
        List<String> changes,
        List<String> left,
        @Nullable String before,
        String after) {

    public static Plan toCreate(JsonNode sourceMetadata, String name) {
        TableMetadata source = parse(sourceMetadata);
        Definition wanted = Definition.of(source);
        ObjectNode body = Json.object().put("name", name);
        body.set("schema", tree(SchemaParser.toJson(source.schema())));
        body.set("partition-spec", tree(PartitionSpecParser.toJson(source.spec())));
        body.set("write-order", tree(SortOrderParser.toJson(source.sortOrder())));
        body.set(
                "properties",
                ((ObjectNode) Json.tree(wanted.properties()))
                        .put("format-version", Integer.toString(source.formatVersion())));
        var changes =
                new ArrayList<>(List.of("+ table %s, of format version %d".formatted(name, source.formatVersion())));
        changes.addAll(new Definition(Map.of(), List.of(), List.of(), Map.of()).changesTo(wanted));
        return new Plan(body, changes, List.of(), null, wanted.fingerprint());
    }

    /** @param prune whether columns and properties that the source lacks are removed */
    public static Plan toAlter(JsonNode sourceMetadata, JsonNode targetMetadata, boolean prune) {
        TableMetadata source = parse(sourceMetadata);
        TableMetadata base = parse(targetMetadata);
        var draft = new Draft(base);
        try {
            draft.follow(source, prune);
        } catch (IllegalArgumentException
                | UnsupportedOperationException
                | IllegalStateException
                | ValidationException e) {
            throw Refusal.badRequest("Iceberg allows no such change: %.500s".formatted(e.getMessage()));
        }
        ObjectNode body = Json.object();
        ArrayNode requirements = body.putArray("requirements");
        requirements.addObject().put("type", "assert-table-uuid").put("uuid", base.uuid());
        new TreeMap<>(Map.of(
                        "current-schema-id", base.currentSchemaId(),
                        "last-assigned-field-id", base.lastColumnId(),
                        "default-spec-id", base.defaultSpecId(),
                        "last-assigned-partition-id", base.lastAssignedPartitionId(),
                        "default-sort-order-id", base.defaultSortOrderId()))
                .forEach((name, value) ->
                        requirements.addObject().put("type", "assert-" + name).put(name, value));
        ArrayNode updates = body.putArray("updates");
        draft.current().changes().forEach(update -> updates.add(tree(MetadataUpdateParser.toJson(update))));
        Definition old = Definition.of(base);
        Definition result = Definition.of(draft.current());
        return new Plan(
                body,
                old.changesTo(result),
                result.changesTo(Definition.of(source)),
                old.fingerprint(),
                result.fingerprint());
    }

    /** The metadata of a new table with the same definition and UUID. */
    public static JsonNode portable(JsonNode metadata) {
        TableMetadata table = parse(metadata);
        var properties = new HashMap<>(Definition.of(table).properties());
        properties.put("format-version", Integer.toString(table.formatVersion()));
        ObjectNode bare = (ObjectNode) tree(TableMetadataParser.toJson(TableMetadata.newTableMetadata(
                table.schema(), table.spec(), table.sortOrder(), "unknown:/", properties)));
        return bare.put("table-uuid", table.uuid())
                .set("properties", Json.tree(Definition.of(table).properties()));
    }

    /** Of a table's schema, partitioning, sort order and properties. Its data does not count. */
    public static String fingerprint(JsonNode metadata) {
        return Definition.of(parse(metadata)).fingerprint();
    }

    private static TableMetadata parse(JsonNode metadata) {
        try {
            return TableMetadataParser.fromJson(metadata);
        } catch (RuntimeException e) {
            throw Refusal.badRequest("That is not a table's metadata: %.500s".formatted(e.getMessage()));
        }
    }

    private static JsonNode tree(String json) {
        return Json.parse(Buffer.buffer(json));
    }

    /** A table in memory, whose metadata gathers the updates that are made to it. */
    private static final class Draft implements TableOperations {
        private final Table table = new BaseTable(this, "draft");
        private TableMetadata current;

        Draft(TableMetadata base) {
            current = base;
        }

        /** Columns come before what uses them, and go after it. */
        void follow(TableMetadata source, boolean prune) {
            Definition wanted = Definition.of(source);
            table.updateSchema().unionByNameWith(source.schema()).commit();
            partitionLike(source, wanted);
            if (!Definition.of(current).order().equals(wanted.order())) {
                sortLike(source);
            }
            if (prune) {
                dropColumnsBut(wanted.columns().keySet());
            }
            Map<String, String> present = Definition.of(current).properties();
            UpdateProperties properties = table.updateProperties();
            wanted.properties().forEach(properties::set);
            present.keySet().stream()
                    .filter(name -> prune && !wanted.properties().containsKey(name))
                    .forEach(properties::remove);
            properties.commit();
        }

        private void partitionLike(TableMetadata source, Definition wanted) {
            List<String> present = Definition.of(current).partitioning();
            if (Set.copyOf(present).equals(Set.copyOf(wanted.partitioning()))) {
                return;
            }
            UpdatePartitionSpec update = table.updateSpec();
            for (PartitionField field : Definition.liveFields(current)) {
                if (!wanted.partitioning().contains(Definition.term(current.schema(), field))) {
                    update.removeField(field.name());
                }
            }
            for (PartitionField field : Definition.liveFields(source)) {
                if (!present.contains(Definition.term(source.schema(), field))) {
                    update.addField(
                            Expressions.transform(source.schema().findColumnName(field.sourceId()), field.transform()));
                }
            }
            update.commit();
        }

        private void sortLike(TableMetadata source) {
            ReplaceSortOrder order = table.replaceSortOrder();
            for (SortField field : source.sortOrder().fields()) {
                var term = Expressions.transform(source.schema().findColumnName(field.sourceId()), field.transform());
                order = field.direction() == SortDirection.ASC
                        ? order.asc(term, field.nullOrder())
                        : order.desc(term, field.nullOrder());
            }
            order.commit();
        }

        /**
         * What is nested in a dropped column goes with it. A column that the table was ever partitioned by stays: many
         * Iceberg releases cannot read a table with a partition spec that lacks its source.
         */
        private void dropColumnsBut(Set<String> wanted) {
            Map<Integer, String> names = TypeUtil.indexNameById(current.schema().asStruct());
            Map<Integer, Integer> parents =
                    TypeUtil.indexParents(current.schema().asStruct());
            var kept = new HashSet<>(wanted);
            current.specs().stream()
                    .flatMap(spec -> spec.fields().stream())
                    .flatMap(field -> Stream.iterate(field.sourceId(), Objects::nonNull, parents::get))
                    .map(names::get)
                    .forEach(kept::add);
            UpdateSchema update = table.updateSchema();
            names.forEach((id, name) -> {
                if (!kept.contains(name) && (!parents.containsKey(id) || kept.contains(names.get(parents.get(id))))) {
                    update.deleteColumn(name);
                }
            });
            update.commit();
        }

        @Override
        public TableMetadata current() {
            return current;
        }

        @Override
        public TableMetadata refresh() {
            return current;
        }

        @Override
        public void commit(TableMetadata base, TableMetadata next) {
            current = next;
        }

        @Override
        public FileIO io() {
            throw noFiles();
        }

        @Override
        public String metadataFileLocation(String fileName) {
            throw noFiles();
        }

        @Override
        public LocationProvider locationProvider() {
            throw noFiles();
        }

        private static UnsupportedOperationException noFiles() {
            return new UnsupportedOperationException("A draft has no files");
        }
    }
}
