package io.floegate.gateway.promotion;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Refusal;
import io.vertx.core.buffer.Buffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.MetadataUpdateParser;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.SortOrderParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.exceptions.ValidationException;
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
        var draft = new DraftTable(base);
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
}
