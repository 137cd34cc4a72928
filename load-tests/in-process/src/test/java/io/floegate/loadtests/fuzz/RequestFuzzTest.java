package io.floegate.loadtests.fuzz;

import static io.floegate.loadtests.fuzz.Refusals.unlessRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.code_intelligence.jazzer.mutation.annotation.NotNull;
import com.code_intelligence.jazzer.mutation.annotation.WithLength;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.floegate.eventlog.event.EventJson;
import io.floegate.eventlog.model.Action;
import io.floegate.gateway.config.CatalogConfig;
import io.floegate.gateway.config.ConfigFile;
import io.floegate.gateway.http.Call;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Percent;
import io.floegate.gateway.operation.Operation;
import io.floegate.gateway.operation.Route;
import io.floegate.gateway.operation.Step;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.MetadataUpdateParser;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class RequestFuzzTest {
    private static final ObjectMapper EVENTS = EventJson.newMapper();
    private static final CatalogConfig CATALOG = ConfigFile.of(
                    Map.of("catalogs", Map.of("lake", Map.of("uri", "http://127.0.0.1:1", "locations", "s3://lake/"))),
                    Map.of())
            .catalogs()
            .get("lake");
    private static final List<Route> WITH_BODY = Stream.of(Route.values())
            .filter(route -> route.method().equals(HttpMethod.POST))
            .toList();
    private static final String SCHEMA = """
            {"type":"struct","fields":[{"id":1,"name":"id","required":true,"type":"decimal(9,2)"}]}""";
    private static final String UPDATES = """
            "requirements":[{"type":"assert-table-uuid","uuid":"u"},{"type":"assert-ref-snapshot-id","ref":"main","snapshot-id":1}],
            "updates":[{"action":"add-snapshot","snapshot":{"snapshot-id":2,"timestamp-ms":1,"manifest-list":"s3://lake/t/m.avro"}},
            {"action":"set-snapshot-ref","ref-name":"main","type":"branch","snapshot-id":2},
            {"action":"remove-snapshot-ref","ref-name":"old"},{"action":"set-location","location":"s3://lake/t"},
            {"action":"set-properties","updates":{"write.data.path":"s3a://lake/d/"}}]""";

    @ValueSource(
            strings = {
                "/lake/namespaces/a%1Fb/tables/t?snapshots=all", "/lake/namespaces?parent=a%1Fb&pageSize=5",
                        "/lake/namespaces/a/views/v+w",
                "/lake/namespaces/a/tables/t?purgeRequested=True", "/lake/namespaces/a/tables/t/plan/7",
                        "/lake/namespaces/%2E%2E/functions/f"
            })
    @FuzzTest
    void aPathIsRefusedOrNamesWhatTheJdkReadsInIt(@NotNull String target) {
        String[] pathAndQuery = (target + (target.contains("?") ? "" : "?")).split("\\?", 2);
        String[] segments = pathAndQuery[0].split("/", -1);
        for (HttpMethod method : List.of(HttpMethod.GET, HttpMethod.HEAD, HttpMethod.DELETE)) {
            parse(method, pathAndQuery[0], pathAndQuery[1], new byte[0])
                    .filter(operation -> segments.length > 3)
                    .ifPresent(operation -> {
                        var names = new ArrayList<>(List.of(URLDecoder.decode(segments[1], UTF_8)));
                        names.addAll(
                                List.of(URLDecoder.decode(segments[3], UTF_8).split("\u001f", -1)));
                        if (segments.length > 5) {
                            names.add(URLDecoder.decode(segments[5], UTF_8));
                        }
                        assertThat(operation.path().parts()).isEqualTo(names);
                        assertThat(names.subList(1, names.size())).doesNotContain(".", "..");
                        assertRecordable(operation);
                    });
        }
    }

    @MethodSource("bodies")
    @FuzzTest
    void aBodyIsRefusedOrIsSentOnAsItWasDecided(
            int choice, byte @NotNull @WithLength(max = 4096) [] json, byte @NotNull @WithLength(max = 12) [] edits) {
        byte[] body = JsonEdits.apply(json, edits);
        Route route = WITH_BODY.get(Math.floorMod(choice, WITH_BODY.size()));
        String path = route.template().replace("{prefix}", "lake").replaceAll("\\{\\w+}", "t");
        parse(HttpMethod.POST, path, "", body)
                .filter(operation -> operation.body() != null)
                .ifPresent(operation -> {
                    assertRecordable(operation);
                    Operation sent = parse(HttpMethod.POST, path, "", Json.bytes(operation.body()))
                            .orElseThrow();
                    assertThat(sent.action()).isEqualTo(operation.action());
                    assertThat(sent.steps().stream().map(Step::change))
                            .isEqualTo(
                                    operation.steps().stream().map(Step::change).toList());
                    if (route == Route.UPDATE_TABLE) {
                        assertIcebergReadsTheSameCommit(operation);
                    }
                });
    }

    static Stream<Arguments> bodies() {
        String name = "{\"namespace\":[\"t\"],\"name\":\"t\"}";
        return Stream.of(
                body(Route.UPDATE_TABLE, "{" + UPDATES + "}"),
                body(Route.UPDATE_TABLE, """
                        {"requirements":[{"type":"assert-create"}],"updates":[{"action":"assign-uuid","uuid":"u"},
                        {"action":"add-schema","schema":%s},{"action":"set-statistics","statistics":{"snapshot-id":1,
                        "statistics-path":"s3://lake/s","file-size-in-bytes":1,"file-footer-size-in-bytes":1,"blob-metadata":[]}}]}""".formatted(SCHEMA)),
                body(Route.COMMIT_TRANSACTION, "{\"table-changes\":[{\"identifier\":" + name + "," + UPDATES + "}]}"),
                body(
                        Route.REPLACE_VIEW,
                        "{\"updates\":[{\"action\":\"set-current-view-version\",\"view-version-id\":1}]}"),
                body(
                        Route.CREATE_TABLE,
                        "{\"name\":\"t\",\"location\":\"s3://lake/t\",\"stage-create\":true,\"schema\":" + SCHEMA
                                + "}"),
                body(
                        Route.REGISTER_TABLE,
                        "{\"name\":\"t\",\"metadata-location\":\"s3://lake/t/1.json\",\"overwrite\":true}"),
                body(
                        Route.RENAME_TABLE,
                        "{\"source\":" + name + ",\"destination\":{\"namespace\":[\"a\",\"b\"],\"name\":\"u\"}}"),
                body(Route.CREATE_NAMESPACE, "{\"namespace\":[\"a\"],\"properties\":{\"location\":\"s3://lake/a\"}}"),
                body(Route.UPDATE_NAMESPACE, "{\"removals\":[\"a\"],\"updates\":{\"b\":\"c\"}}"),
                body(
                        Route.PLAN_SCAN,
                        "{\"snapshot-id\":1,\"filter\":{\"type\":\"lt\",\"term\":\"x\",\"value\":1.5e3}}"),
                body(Route.PLAN_SCAN, "{\"snapshot-id\":1e2147483648}"),
                body(Route.REPORT_METRICS, "{\"report-type\":\"scan-report\"}"));
    }

    private static Arguments body(Route route, String json) {
        return Arguments.of(WITH_BODY.indexOf(route), json.getBytes(UTF_8), new byte[0]);
    }

    private static Optional<Operation> parse(HttpMethod method, String path, String query, byte[] body) {
        return unlessRefused(
                () -> {
                    var call = new Call(
                            method,
                            path,
                            Percent.decodeForm(query),
                            MultiMap.caseInsensitiveMultiMap(),
                            Buffer.buffer(body),
                            "127.0.0.1");
                    return Operation.parse(call, Operation.match(call), CATALOG);
                },
                400,
                404,
                405);
    }

    /** A replay decides on what the log holds. */
    private static void assertRecordable(Operation operation) {
        try {
            assertThat(EVENTS.readValue(EVENTS.writeValueAsBytes(operation.action()), Action.class))
                    .isEqualTo(operation.action());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void assertIcebergReadsTheSameCommit(Operation operation) {
        var refs = new LinkedHashSet<String>();
        var snapshots = new ArrayList<Long>();
        for (JsonNode json : operation.body().required("updates")) {
            MetadataUpdate update = MetadataUpdateParser.fromJson(json.toString());
            if (update instanceof MetadataUpdate.SetSnapshotRef set) {
                refs.add(set.name());
            } else if (update instanceof MetadataUpdate.RemoveSnapshotRef remove) {
                refs.add(remove.name());
            } else if (update instanceof MetadataUpdate.AddSnapshot add) {
                snapshots.add(add.snapshot().snapshotId());
            }
        }
        assertThat(operation.steps().get(0).change().refs()).containsExactlyElementsOf(refs);
        assertThat(operation.steps().get(0).change().snapshots()).isEqualTo(snapshots);
    }
}
