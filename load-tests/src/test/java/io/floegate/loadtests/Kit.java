package io.floegate.loadtests;

import static org.junit.platform.engine.discovery.DiscoverySelectors.selectClass;

import io.floegate.loadtests.harness.Api;
import io.floegate.loadtests.harness.Management;
import io.floegate.loadtests.harness.Product;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.rest.RESTCompatibilityKitCatalogTests;
import org.apache.iceberg.rest.RESTCompatibilityKitViewCatalogTests;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Iceberg's REST Compatibility Kit. */
final class Kit {
    private Kit() {}

    /** The settings of a client that goes through the gateway, as a new principal that may do all with content. */
    static Map<String, String> through(Product product) {
        Management root = product.asRoot();
        Api.Credentials kit = root.createPrincipal("kit");
        root.grant("kit", Management.onCatalog("CATALOG_MANAGE_CONTENT"));
        return Map.of(
                "uri",
                product.api().url(),
                "oauth2-server-uri",
                product.api().url() + "/v1/oauth/tokens",
                "warehouse",
                Product.CATALOG,
                "credential",
                kit.joined());
    }

    /** How each test ended, by its id; a class that failed as a whole is there too. */
    static Map<String, TestExecutionResult> run(Map<String, String> catalog) {
        var request = LauncherDiscoveryRequestBuilder.request()
                .selectors(
                        selectClass(RESTCompatibilityKitCatalogTests.class),
                        selectClass(RESTCompatibilityKitViewCatalogTests.class))
                .build();
        var results = new TreeMap<String, TestExecutionResult>();
        var listener = new TestExecutionListener() {
            @Override
            public void executionFinished(TestIdentifier test, TestExecutionResult result) {
                if (test.isTest() || !passed(result)) {
                    results.put(test.getUniqueId(), result);
                }
            }
        };
        // The kit takes its catalog's properties from the system's.
        var properties = new HashMap<>(catalog);
        properties.put("rck.local", "false");
        properties.forEach(System::setProperty);
        try {
            LauncherFactory.create().execute(request, listener);
        } finally {
            properties.keySet().forEach(System::clearProperty);
        }
        return results;
    }

    static boolean passed(TestExecutionResult result) {
        return result.getStatus() == TestExecutionResult.Status.SUCCESSFUL;
    }
}
