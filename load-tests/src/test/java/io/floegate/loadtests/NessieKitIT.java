package io.floegate.loadtests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.loadtests.harness.Api;
import io.floegate.loadtests.harness.Product;
import io.floegate.loadtests.programs.Nessie;
import io.floegate.loadtests.programs.ObjectStore;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.TestExecutionResult;

@Tag("programs")
class NessieKitIT {
    /** Nessie fails the others by itself. With fewer, the comparison would be of a broken set-up. */
    private static final int PASSES_DIRECT = 104;

    private static final String GATEWAY = """
            max-staleness: 10ms
            catalogs: {lake: {flavor: nessie, uri: '%s', branch: team/a}}
            """;
    private static final Map<String, String> NESSIES_WAYS = Map.of(
            "view-endpoints-supported", "true",
            "rck.requires-namespace-create", "true",
            "rck.overrides-requested-location", "true",
            "rck.supports-serverside-retry", "false");

    @Test
    void eachTestOfTheKitThatNessiePassesDirectPassesThroughTheGatewayOnItsOwnBranch() throws Exception {
        Path dir = Product.newDirectory("nessie-kit");
        try (var store = ObjectStore.minio(dir);
                var nessie = new Nessie(dir, Api.freePort(), store, "");
                var product = new Product(dir, GATEWAY.formatted(nessie.api().url() + "/iceberg"))) {
            JsonNode empty = head(nessie, "main");
            nessie.api().call("POST", "/api/v2/trees?name=team/a&type=BRANCH", empty.toString());
            var client = new HashMap<>(store.warehouse("wh"));
            client.putAll(NESSIES_WAYS);
            client.put("uri", nessie.api().url() + "/iceberg");
            Map<String, TestExecutionResult> direct = Kit.run(client);
            JsonNode main = head(nessie, "main");

            client.putAll(Kit.through(product));
            Map<String, TestExecutionResult> through = Kit.run(client);

            direct.values().removeIf(result -> !Kit.passed(result));
            assertThat(direct).hasSizeGreaterThanOrEqualTo(PASSES_DIRECT);
            assertThat(through.keySet()).containsAll(direct.keySet());
            assertThat(through.entrySet())
                    .filteredOn(test -> direct.containsKey(test.getKey()) && !Kit.passed(test.getValue()))
                    .isEmpty();
            assertThat(head(nessie, "main")).isEqualTo(main);
            assertThat(head(nessie, "team%2Fa@").get("hash")).isNotEqualTo(empty.get("hash"));
        }
    }

    private static JsonNode head(Nessie nessie, String branch) {
        return nessie.api().call("GET", "/api/v2/trees/" + branch, "").required("reference");
    }
}
