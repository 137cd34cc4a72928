package io.floegate.loadtests.fuzz;

import static io.floegate.loadtests.fuzz.Refusals.unlessRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.code_intelligence.jazzer.mutation.annotation.NotNull;
import com.code_intelligence.jazzer.mutation.annotation.WithLength;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.floegate.eventlog.model.Placement;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.upstream.MetadataReply;
import io.floegate.gateway.upstream.Sighting;
import io.vertx.core.buffer.Buffer;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ReplyFuzzTest {
    private static final ObjectMapper TREES = new ObjectMapper();

    @MethodSource("replies")
    @FuzzTest
    void theScannerSeesWhatAClientSeesInTheReplyThatItGets(
            byte @NotNull @WithLength(max = 4096) [] json, byte @NotNull @WithLength(max = 12) [] edits)
            throws IOException {
        byte[] bytes = JsonEdits.apply(json, edits);
        MetadataReply scanned = unlessRefused(() -> MetadataReply.scan(Buffer.buffer(bytes)), 502)
                .orElse(null);
        if (scanned == null) {
            return;
        }
        byte[] passedOn = scanned.rebuild(Json.object()).getBytes();
        JsonNode metadata;
        try {
            metadata = TREES.readTree(bytes).required("metadata");
        } catch (IOException insideAStringThatIsSkipped) {
            return;
        }
        assertThat(TREES.readTree(passedOn).required("metadata")).isEqualTo(metadata);

        List<String> uuids = Stream.of("table-uuid", "view-uuid")
                .map(metadata::path)
                .filter(JsonNode::isTextual)
                .map(uuid -> uuid.asText().toLowerCase(Locale.ROOT))
                .toList();
        assertThat(scanned.uuid()).isIn(uuids.isEmpty() ? Collections.singletonList(null) : uuids);

        var locations = new ArrayList<>(
                List.of(Objects.requireNonNullElse(metadata.path("location").textValue(), "")));
        Placement.PATH_PROPERTIES.stream()
                .sorted()
                .map(name -> metadata.path("properties").path(name).textValue())
                .filter(Objects::nonNull)
                .forEach(locations::add);
        assertThat(scanned.locations()).isEqualTo(locations);

        unlessRefused(() -> Sighting.of(scanned), 502)
                .ifPresent(seen -> assertThat(seen.snapshotTimes())
                        .hasSizeLessThanOrEqualTo(metadata.path("snapshots").size()));
    }

    static Stream<Arguments> replies() {
        String table = """
                {"metadata-location":"s3://lake/t/2.json","config":{"a":"b"},"storage-credentials":[{"prefix":"s3"}],"metadata":{
                "table-uuid":"AB","location":"s3://lake/t","current-schema-id":0,"snapshots":[{"snapshot-id":1,"timestamp-ms":2}],
                "properties":{"write.data.path":"s3://lake/d","gc.enabled":"false"},"metadata-log":[{"metadata-file":"1.json"}]}}""";
        return Stream.of(
                        table.getBytes(UTF_8),
                        table.replace("}]}}", "}]},\"metadata\":1}").getBytes(UTF_8),
                        table.replace("\"AB\",", "\"AB\",\"table-uuid\":null,").getBytes(UTF_8),
                        table.replace("/t\",", "/t\",\"location\":0,").getBytes(UTF_8),
                        table.replace("/d\",", "/d\",\"write.data.path\":0,").getBytes(UTF_8),
                        table.replace(":2}],", ":2}],\"snapshots\":[],").getBytes(UTF_8),
                        table.getBytes(StandardCharsets.UTF_16LE),
                        ("\ufeff" + table).getBytes(UTF_8),
                        "{\"metadata\":{\"view-uuid\":\"v\",\"current-version-id\":1},\"metadata-location\":\"http://x.test\"}"
                                .getBytes(UTF_8))
                .map(JsonEdits::unedited);
    }
}
