package io.floegate.gateway.promotion;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.gateway.http.Json;
import io.vertx.core.buffer.Buffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

/** An approver reads only a plan's lines, so they must say all that its commit does. */
class PlanTest {
    private static final Types.NestedField ID = Types.NestedField.required(1, "id", Types.LongType.get());
    private static final Types.NestedField PAID = Types.NestedField.optional("paid")
            .withId(2)
            .ofType(Types.BooleanType.get())
            .withInitialDefault(Literal.of(true))
            .build();
    private static final Schema WANTED = new Schema(List.of(ID, PAID), Set.of(1));

    private static JsonNode table(Schema schema, Map<String, String> properties) {
        return table(schema, PartitionSpec.unpartitioned(), properties);
    }

    private static JsonNode table(Schema schema, PartitionSpec spec, Map<String, String> properties) {
        var all = new HashMap<>(properties);
        all.put("format-version", "3");
        return Json.parse(Buffer.buffer(
                TableMetadataParser.toJson(TableMetadata.newTableMetadata(schema, spec, "file:/lake/t", all))));
    }

    @Test
    void theValueThatOlderRowsWillReadIsShown() {
        Plan plan = Plan.toAlter(table(WANTED, Map.of()), table(new Schema(ID), Map.of()), false);

        assertThat(plan.body().toString()).contains("\"initial-default\":true");
        assertThat(plan.changes()).containsExactly("+ column paid: boolean, in older rows true");
        assertThat(plan.left()).containsExactly("~ column id: long not null -> long not null identifier");
    }

    @Test
    void aNewTableShowsItsFormatVersionAndIdentifier() {
        assertThat(Plan.toCreate(table(WANTED, Map.of()), "orders").changes())
                .contains("+ table orders, of format version 3", "+ column id: long not null identifier");
    }

    @Test
    void propertiesThatPlaceFilesOrHoldKeysStayBehind() {
        JsonNode source = table(
                WANTED,
                Map.of(
                        "write.location-provider.impl", "MARKER",
                        "io-impl", "MARKER",
                        "fs.s3a.endpoint", "MARKER",
                        "feed.api-key", "MARKER",
                        "ssh.private_key", "MARKER",
                        "db.passwd", "MARKER",
                        "primary-key", "id"));

        assertThat(List.of(Plan.toCreate(source, "orders").body(), Plan.portable(source)))
                .allSatisfy(sent ->
                        assertThat(sent.toString()).contains("primary-key").doesNotContain("MARKER"));
    }

    @Test
    void pruningKeepsANestedColumnThatTheTableWasPartitionedBy() {
        var old = new Schema(
                ID,
                Types.NestedField.optional(
                        2,
                        "place",
                        Types.StructType.of(
                                Types.NestedField.optional(3, "region", Types.StringType.get()),
                                Types.NestedField.optional(4, "street", Types.StringType.get()))));
        JsonNode target = table(
                old, PartitionSpec.builderFor(old).identity("place.region").build(), Map.of());

        Plan plan = Plan.toAlter(table(new Schema(ID), Map.of()), target, true);

        assertThat(plan.changes())
                .containsExactly("- column place.street", "~ partitioning: [identity(place.region)] -> []");
        assertThat(plan.left()).containsExactly("- column place", "- column place.region");
    }
}
