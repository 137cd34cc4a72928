package io.floegate.loadtests.programs;

import io.floegate.loadtests.harness.Api;
import io.floegate.loadtests.harness.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Nessie, with its commits in memory and its warehouse in a store. Its Iceberg API is under {@code /iceberg}. */
public final class Nessie implements AutoCloseable {

    private final Api api;
    private final Child process;

    /** Takes further settings as the lines of a properties file. */
    public Nessie(Path dir, int port, ObjectStore store, String settings) throws IOException, InterruptedException {
        int managementPort = Api.freePort();
        Path config = Files.createDirectories(dir.resolve("config"));
        Files.writeString(
                config.resolve("application.properties"),
                """
                quarkus.http.host=127.0.0.1
                quarkus.http.port=%s
                quarkus.management.host=127.0.0.1
                quarkus.management.port=%s
                quarkus.otel.sdk.disabled=true
                nessie.version.store.type=IN_MEMORY
                """.formatted(port, managementPort) + warehouse(store) + settings);
        String jar = Path.of("target/programs/nessie-quarkus-runner.jar")
                .toAbsolutePath()
                .toString();
        List<String> command = List.of(java(), "-XX:TieredStopAtLevel=1", "-Xmx512m", "-jar", jar);
        Api management = Api.at(managementPort);
        this.api = Api.at(port);
        this.process = Child.serve(dir, Map.of(), command, () -> management.answers("/q/health/live"));
    }

    /** Without a token. */
    public Api api() {
        return api;
    }

    private static String warehouse(ObjectStore store) {
        return """
                nessie.catalog.default-warehouse=wh
                nessie.catalog.warehouses.wh.location=s3://%s/nessie
                nessie.catalog.service.s3.default-options.region=%s
                nessie.catalog.service.s3.default-options.endpoint=%s
                nessie.catalog.service.s3.default-options.sts-endpoint=%3$s
                nessie.catalog.service.s3.default-options.path-style-access=true
                nessie.catalog.service.s3.default-options.auth-type=STATIC
                nessie.catalog.service.s3.default-options.access-key=urn:nessie-secret:quarkus:store
                store.name=%4$s
                store.secret=%5$s
                """.formatted(
                ObjectStore.BUCKET, ObjectStore.REGION, store.api().url(), ObjectStore.ACCESS_KEY, store.secretKey());
    }

    /** Nessie needs a later Java than the product does. */
    public static String java() throws IOException {
        String home = System.getenv("NESSIE_JAVA_HOME");
        if (home != null) {
            return home + "/bin/java";
        }
        return Jvms.newest(21)
                .orElseThrow(() -> new IOException(
                        "Nessie needs Java 21 or later, and " + Jvms.INSTALLED + " has none: set NESSIE_JAVA_HOME"))
                .resolve("bin/java")
                .toString();
    }

    @Override
    public void close() {
        process.close();
    }
}
