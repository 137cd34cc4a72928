package io.floegate.gateway.promotion;

import io.floegate.eventlog.seal.Digests;
import io.floegate.gateway.http.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.iceberg.NullOrder;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SingleValueParser;
import org.apache.iceberg.SortDirection;
import org.apache.iceberg.SortField;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * What a promotion carries over, by names: two tables that were made apart have other field ids.
 *
 * @param columns each one's type and whether it is required, in words
 * @param properties without those that belong to one table alone
 */
record Definition(
        Map<String, String> columns, List<String> partitioning, List<String> order, Map<String, String> properties) {

    /** They say where or whose one table is, tie it to its own field ids or history, or may be secret. */
    private static final Pattern OWN_PROPERTY = Pattern.compile(
            "(?i)location|io-impl|write\\.location-provider\\.impl|write\\..*\\.path|owner|created[-_]at|gc\\.enabled|schema\\.name-mapping\\.default|(nessie|polaris|encryption|s3|gcs|adls|oss|fs|client)\\..*"
                    + "|.*(secret|token|passw(or)?d|passphrase|credential|(access|account|api|private)[-_.]?key).*");

    static Definition of(TableMetadata table) {
        Schema schema = table.schema();
        var columns = new TreeMap<String, String>();
        TypeUtil.indexNameById(schema.asStruct()).forEach((id, name) -> {
            Types.NestedField field = schema.findField(id);
            columns.put(
                    name,
                    (field.type().isPrimitiveType()
                                    ? field.type().toString()
                                    : field.type().typeId().name().toLowerCase(Locale.ROOT))
                            + (field.isRequired() ? " not null" : "")
                            + (schema.identifierFieldIds().contains(id) ? " identifier" : "")
                            + value(" default ", field, field.writeDefault())
                            + value(", in older rows ", field, field.initialDefault())
                            + (field.doc() == null ? "" : " '%s'".formatted(field.doc())));
        });
        var properties = new TreeMap<>(table.properties());
        properties
                .keySet()
                .removeIf(name -> OWN_PROPERTY.matcher(name).matches()
                        || org.apache.iceberg.TableProperties.RESERVED_PROPERTIES.contains(name));
        return new Definition(
                columns,
                liveFields(table).stream().map(field -> term(schema, field)).toList(),
                table.sortOrder().fields().stream()
                        .map(field -> term(schema, field))
                        .toList(),
                properties);
    }

    private static String value(String label, Types.NestedField field, @Nullable Object value) {
        return value == null ? "" : label + SingleValueParser.toJson(field.type(), value);
    }

    /** Format version 1 keeps a dropped partition field, with the transform "void". */
    static List<PartitionField> liveFields(TableMetadata table) {
        return table.spec().fields().stream()
                .filter(field -> !field.transform().isVoid())
                .toList();
    }

    static String term(Schema schema, PartitionField field) {
        return "%s(%s)".formatted(field.transform(), schema.findColumnName(field.sourceId()));
    }

    private static String term(Schema schema, SortField field) {
        return "%s(%s) %s nulls %s"
                .formatted(
                        field.transform(),
                        schema.findColumnName(field.sourceId()),
                        field.direction() == SortDirection.ASC ? "asc" : "desc",
                        field.nullOrder() == NullOrder.NULLS_FIRST ? "first" : "last");
    }

    String fingerprint() {
        return Digests.of(Json.bytes(Json.tree(this)));
    }

    /** One line for each thing that differs in the other, which begins with +, ~ or -. */
    List<String> changesTo(Definition other) {
        var lines = new ArrayList<String>();
        compare("column", columns, other.columns, lines);
        if (!Set.copyOf(partitioning).equals(Set.copyOf(other.partitioning))) {
            lines.add("~ partitioning: %s -> %s".formatted(partitioning, other.partitioning));
        }
        if (!order.equals(other.order)) {
            lines.add("~ sort order: %s -> %s".formatted(order, other.order));
        }
        compare("property", properties, other.properties, lines);
        return lines;
    }

    private static void compare(String noun, Map<String, String> old, Map<String, String> wanted, List<String> lines) {
        wanted.forEach((name, value) -> {
            if (!old.containsKey(name)) {
                lines.add("+ %s %s: %s".formatted(noun, name, value));
            } else if (!old.get(name).equals(value)) {
                lines.add("~ %s %s: %s -> %s".formatted(noun, name, old.get(name), value));
            }
        });
        old.keySet().stream()
                .filter(name -> !wanted.containsKey(name))
                .forEach(name -> lines.add("- %s %s".formatted(noun, name)));
    }
}
