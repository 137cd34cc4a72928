package io.floegate.gateway.upstream;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import io.floegate.eventlog.model.Columns;
import io.floegate.gateway.http.Limits;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.types.TypeUtil;
import org.jspecify.annotations.Nullable;

/** Reads the current columns out of a table's or view's metadata, without building the rest of it. */
@JsonIgnoreProperties(ignoreUnknown = true)
record Schemas(
        @Nullable List<JsonNode> schemas,
        @Nullable JsonNode schema,
        @Nullable List<JsonNode> versions) {
    /** Every node keeps the names in memory. */
    private static final int MAX_COLUMNS = 10_000;

    private static final ObjectReader READER = new ObjectMapper().readerFor(Schemas.class);

    /** None if the schema cannot be read, so that it is not tried again for each load. */
    static Columns columns(int version, byte[] bytes) {
        try {
            Map<Integer, String> names = READER.<Schemas>readValue(bytes)
                    .current(version)
                    .map(json ->
                            TypeUtil.indexNameById(SchemaParser.fromJson(json).asStruct()))
                    .orElse(Map.of());
            return new Columns(
                    version,
                    names.entrySet().stream()
                            .filter(column -> column.getValue().length() <= Limits.NAME_LENGTH)
                            .sorted(Map.Entry.comparingByKey())
                            .limit(MAX_COLUMNS)
                            .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
        } catch (IOException | RuntimeException e) {
            return new Columns(version, Map.of());
        }
    }

    private Optional<JsonNode> current(int version) {
        int id = versions == null
                ? version
                : versions.stream()
                        .filter(one -> one.path("version-id").asInt() == version)
                        .map(one -> one.path("schema-id").asInt())
                        .findFirst()
                        .orElse(-1);
        return schemas == null
                ? Optional.ofNullable(schema)
                : schemas.stream()
                        .filter(one -> one.path("schema-id").asInt() == id)
                        .findFirst();
    }
}
