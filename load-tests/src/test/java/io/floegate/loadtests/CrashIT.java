package io.floegate.loadtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.floegate.loadtests.harness.Api;
import io.floegate.loadtests.harness.Management;
import io.floegate.loadtests.harness.Product;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.iceberg.rest.ReferenceServer;
import org.junit.jupiter.api.Test;

class CrashIT {
    private static final String NAMESPACES = "/v1/" + Product.CATALOG + "/namespaces";

    /** For each namespace, whether the last acknowledged change left it readable. One in flight has no entry. */
    private final Map<String, Boolean> acknowledged = new ConcurrentHashMap<>();

    @Test
    void everyAcknowledgedGrantAndRevokeIsInForceAfterKillNine() throws Exception {
        Path dir = Product.newDirectory("crash");
        try (var upstream = new ReferenceServer(dir);
                var product = new Product(dir, upstream.url(), "10ms")) {
            Management root = product.asRoot();
            Api.Credentials etl = root.createPrincipal("etl");
            List<CompletableFuture<Void>> administrators = IntStream.range(0, 4)
                    .mapToObj(id ->
                            CompletableFuture.runAsync(() -> keepChanging(root, id), task -> new Thread(task).start()))
                    .toList();
            await().atMost(Duration.ofMinutes(1))
                    .until(() ->
                            acknowledged.size() >= 60 || administrators.stream().anyMatch(CompletableFuture::isDone));

            product.process().kill();
            for (CompletableFuture<Void> cutOff : administrators) {
                assertThatThrownBy(cutOff::join).hasCauseInstanceOf(UncheckedIOException.class);
            }
            product.restart();

            Api client = product.api().loggedIn(etl);
            assertThat(acknowledged).containsValues(true, false);
            acknowledged.forEach((namespace, readable) -> assertThat(client.statusOf(NAMESPACES + "/" + namespace))
                    .as(namespace)
                    .isEqualTo(readable ? 200 : 404));
            product.asRoot().grant("etl", Management.onCatalog("NAMESPACE_LIST"));
            assertThat(client.statusOf(NAMESPACES)).isEqualTo(200);
        }
    }

    private void keepChanging(Management root, int administrator) {
        for (int number = 0; number < 10_000; number++) {
            String namespace = "n" + administrator + "_" + number;
            String grant = Management.onNamespace(namespace, "NAMESPACE_READ_PROPERTIES");
            root.api().call("POST", NAMESPACES, "{\"namespace\": [\"" + namespace + "\"]}");
            root.grant("etl", grant);
            boolean keep = number % 2 == 0;
            if (!keep) {
                root.revoke("etl", grant);
            }
            acknowledged.put(namespace, keep);
        }
    }
}
