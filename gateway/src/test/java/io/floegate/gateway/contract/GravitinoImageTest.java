package io.floegate.gateway.contract;

import io.floegate.gateway.harness.Rig;
import java.time.Duration;
import java.util.Map;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.junit.jupiter.Container;
import org.testcontainers.junit.jupiter.Testcontainers;

/** The contract, against Gravitino's own image, with its JDBC back end on SQLite and its files in the container. */
@Testcontainers(disabledWithoutDocker = true)
class GravitinoImageTest extends UpstreamContract {
    private static final int API = 9001;

    @Container
    private static final GenericContainer<?> GRAVITINO = new GenericContainer<>("apache/gravitino-iceberg-rest:1.3.0")
            .withExposedPorts(API)
            .withCreateContainerCmdModifier(Loopback::only)
            .withEnv("AWS_EC2_METADATA_DISABLED", "true")
            .withEnv("GRAVITINO_ICEBERG_REST_CATALOG_BACKEND", "jdbc")
            // With the default, in memory, each pooled connection would have a database of its own.
            .withEnv("GRAVITINO_ICEBERG_REST_URI", "jdbc:sqlite:/tmp/catalog.db")
            .waitingFor(Wait.forHttp("/iceberg/v1/config").withStartupTimeout(Duration.ofMinutes(3)));

    @Override
    void connect(Rig.Settings settings) {
        settings.catalog().putAll(Map.of("flavor", "gravitino", "uri", Loopback.url(GRAVITINO, API) + "/iceberg"));
    }

    @Override
    boolean hasTransactions() {
        return false;
    }
}
