package io.floegate.loadtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import io.floegate.loadtests.harness.Api;
import io.floegate.loadtests.harness.Management;
import io.floegate.loadtests.harness.Product;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.Map;
import org.apache.iceberg.rest.RESTCompatibilityKitCatalogTests;
import org.apache.iceberg.rest.RESTCompatibilityKitViewCatalogTests;
import org.apache.iceberg.rest.ReferenceServer;
import org.junit.jupiter.api.Test;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;
import org.junit.platform.launcher.listeners.SummaryGeneratingListener;
import org.junit.platform.launcher.listeners.TestExecutionSummary;

class CompatibilityKitIT {
    /** Straight against the reference server. The kit skips the rest, for features that this server lacks. */
    private static final int PASSES_DIRECT = 144;

    @Test
    void icebergsKitPassesThroughTheGatewayAsItDoesDirect() throws Exception {
        Path dir = Product.newDirectory("kit");
        try (var upstream = new ReferenceServer(dir);
                var product = new Product(dir, upstream.url(), "10ms")) {
            Management root = product.asRoot();
            Api.Credentials kit = root.createPrincipal("kit");
            root.grant("kit", Management.onCatalog("CATALOG_MANAGE_CONTENT"));

            TestExecutionSummary summary = runKit(Map.of(
                    "rck.local",
                    "false",
                    "uri",
                    product.api().url(),
                    "oauth2-server-uri",
                    product.api().url() + "/v1/oauth/tokens",
                    "warehouse",
                    Product.CATALOG,
                    "credential",
                    kit.joined()));

            var failures = new StringWriter();
            summary.printFailuresTo(new PrintWriter(failures), 8);
            assertThat(summary.getTotalFailureCount())
                    .withFailMessage(failures::toString)
                    .isZero();
            assertThat(summary.getTestsSucceededCount()).isEqualTo(PASSES_DIRECT);
        }
    }

    /** The kit takes its catalog's properties from the system's. */
    private static TestExecutionSummary runKit(Map<String, String> properties) {
        var request = LauncherDiscoveryRequestBuilder.request()
                .selectors(
                        selectClass(RESTCompatibilityKitCatalogTests.class),
                        selectClass(RESTCompatibilityKitViewCatalogTests.class))
                .build();
        var listener = new SummaryGeneratingListener();
        properties.forEach(System::setProperty);
        try {
            LauncherFactory.create().execute(request, listener);
        } finally {
            properties.keySet().forEach(System::clearProperty);
        }
        return listener.getSummary();
    }
}
