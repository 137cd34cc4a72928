package io.floegate.loadtests;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.loadtests.harness.Product;
import java.nio.file.Path;
import java.util.Map;
import org.apache.iceberg.rest.ReferenceServer;
import org.junit.jupiter.api.Test;
import org.junit.platform.engine.TestExecutionResult;

class CompatibilityKitIT {
    /** Straight against the reference server. The kit skips the rest, for features that this server lacks. */
    private static final int PASSES_DIRECT = 144;

    @Test
    void icebergsKitPassesThroughTheGatewayAsItDoesDirect() throws Exception {
        Path dir = Product.newDirectory("kit");
        try (var upstream = new ReferenceServer(dir);
                var product = new Product(dir, upstream.url(), "10ms")) {
            Map<String, TestExecutionResult> results = Kit.run(Kit.through(product));

            assertThat(results.entrySet())
                    .filteredOn(test -> test.getValue().getStatus() == TestExecutionResult.Status.FAILED)
                    .isEmpty();
            assertThat(results.values().stream().filter(Kit::passed).count()).isEqualTo(PASSES_DIRECT);
        }
    }
}
