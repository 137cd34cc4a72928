package io.floegate.gateway.contract;

import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Rig;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import org.testcontainers.containers.GenericContainer;
import org.testcontainers.containers.wait.strategy.Wait;
import org.testcontainers.junit.jupiter.Container;
import org.testcontainers.junit.jupiter.Testcontainers;

/** The contract, against Polaris's own image, with its state in memory and its files in the container. */
@Testcontainers(disabledWithoutDocker = true)
class PolarisImageTest extends UpstreamContract {
    private static final int API = 8181;
    private static final int HEALTH = 8182;
    private static final String SECRET = "polaris-MARKER";

    @Container
    private static final GenericContainer<?> POLARIS = new GenericContainer<>("apache/polaris:1.7.0")
            .withExposedPorts(API, HEALTH)
            .withCreateContainerCmdModifier(Loopback::only)
            .withEnv(Map.of(
                    "POLARIS_BOOTSTRAP_CREDENTIALS", "POLARIS,root," + SECRET,
                    "polaris.features.\"ALLOW_INSECURE_STORAGE_TYPES\"", "true",
                    "polaris.features.\"SUPPORTED_CATALOG_STORAGE_TYPES\"", "[\"FILE\"]",
                    "polaris.readiness.ignore-severe-issues", "true",
                    "quarkus.otel.sdk.disabled", "true",
                    "AWS_REGION", "us-east-1",
                    "AWS_EC2_METADATA_DISABLED", "true"))
            .waitingFor(Wait.forHttp("/q/health").forPort(HEALTH).withStartupTimeout(Duration.ofMinutes(3)));

    @Override
    void connect(Rig.Settings settings) {
        Client polaris = Client.to(URI.create(Loopback.url(POLARIS, API)));
        String token = polaris.form(
                        "/api/catalog/v1/oauth/tokens",
                        "grant_type",
                        "client_credentials",
                        "client_id",
                        "root",
                        "client_secret",
                        SECRET,
                        "scope",
                        "PRINCIPAL_ROLE:ALL")
                .expect(200)
                .json()
                .get("access_token")
                .asText();
        Client catalogs = polaris.bearing(token).under("/api/management/v1/catalogs");
        catalogs.post("", """
                {'catalog':{'name':'lake','type':'INTERNAL',
                 'properties':{'default-base-location':'file:///tmp/lake','stored-by-mistake':'MARKER'},
                 'storageConfigInfo':{'storageType':'FILE','allowedLocations':['file:///tmp/lake']}}}""").expect(201);
        catalogs.put(
                        "/lake/catalog-roles/catalog_admin/grants",
                        "{'grant':{'type':'catalog','privilege':'CATALOG_MANAGE_CONTENT'}}")
                .expect(201);
        settings.catalog()
                .putAll(Map.of(
                        "flavor",
                        "polaris",
                        "uri",
                        polaris.base() + "/api/catalog",
                        "warehouse",
                        "lake",
                        "auth",
                        Map.of("type", "oauth2", "client-id", "root", "client-secret", SECRET)));
    }

    @Override
    boolean takesSpaceAndPlusInNames() {
        return false;
    }
}
