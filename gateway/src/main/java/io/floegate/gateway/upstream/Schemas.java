package io.floegate.gateway.upstream;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectReader;
import io.floegate.eventlog.model.Columns;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the current schema in a table's or view's metadata, without building the other schemas. */
@JsonIgnoreProperties(ignoreUnknown = true)
record Schemas(@Nullable List<Ids> schemas, @Nullable List<Ids> versions) {
    private static final ObjectReader READER = new ObjectMapper().readerFor(Schemas.class);

    @JsonIgnoreProperties(ignoreUnknown = true)
    record Ids(
            @JsonProperty("schema-id") int schema,
            @JsonProperty("version-id") int version) {}

    /** None if the schema cannot be read, so that it is not tried again for each load. */
    static Columns columns(int version, byte[] bytes, ColumnChoice choice) {
        try {
            Optional<String> pointer = READER.<Schemas>readValue(bytes).pointerTo(version);
            return pointer.isEmpty()
                    ? new Columns(version, Map.of())
                    : choice.from(
                            version,
                            READER.forType(JsonNode.class).at(pointer.get()).readValue(bytes));
        } catch (IOException | RuntimeException e) {
            return new Columns(version, Map.of());
        }
    }

    private Optional<String> pointerTo(int version) {
        int id = versions == null
                ? version
                : versions.stream()
                        .filter(one -> one.version() == version)
                        .map(Ids::schema)
                        .findFirst()
                        .orElse(-1);
        List<Ids> all = schemas;
        return all == null
                ? Optional.of("/schema")
                : IntStream.range(0, all.size())
                        .filter(index -> all.get(index).schema() == id)
                        .mapToObj(index -> "/schemas/" + index)
                        .findFirst();
    }
}
