package io.floegate.loadtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.floegate.loadtests.harness.Api;
import io.floegate.loadtests.harness.Product;
import io.floegate.loadtests.programs.Nessie;
import io.floegate.loadtests.programs.ObjectStore;
import io.floegate.loadtests.programs.RecordingRelay;
import io.floegate.loadtests.programs.Spark;
import io.floegate.loadtests.programs.Trino;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.rest.ReferenceServer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** One gateway before Nessie and the reference server, and two engines that know only the gateway. */
@Tag("programs")
class FederatedEnginesIT {
    /** Only the gateway knows it, and sends it to both upstreams. */
    private static final String MARK = UUID.randomUUID().toString();

    private static final String GATEWAY = """
            max-staleness: 10ms
            catalogs:
              shop:
                flavor: nessie
                uri: http://127.0.0.1:%1$s/iceberg
                auth: {type: signed-jwt, audience: nessie}
                headers: {X-Mark: %3$s}
                locations: [s3://lake/nessie/]
                storage: %4$s
              crm:
                uri: %2$s
                auth: {type: bearer, token: %3$s}
                locations: [s3://lake/crm/]
                storage: %4$s
            mounts:
              lake: {sales: shop.sales, people: crm.people}
            """;

    /** Nessie tells clients its own address, so a relay before it would not see who goes there. Its own log does. */
    private static final String NESSIE = """
            nessie.server.authentication.enabled=true
            quarkus.oidc.auth-server-url=%s
            quarkus.oidc.client-id=nessie
            quarkus.oidc.token.audience=nessie
            quarkus.http.access-log.enabled=true
            quarkus.http.access-log.log-to-file=true
            quarkus.http.access-log.base-file-name=nessie-access
            quarkus.http.access-log.pattern=%%{i,X-Mark} %%m %%U
            """;

    private static final String JOIN = """
            SELECT c.name, sum(o.total) FROM lake.sales.%s o JOIN lake.people.%s c ON o.customer = c.id
            GROUP BY c.name ORDER BY c.name""";

    @Test
    void sparkAndTrinoJoinAcrossNessieAndTheReferenceServerAndNeverGoAroundTheGateway() throws Exception {
        Path dir = Product.newDirectory("engines");
        int port = Api.freePort();
        try (var store = ObjectStore.minio(dir);
                var reference = new ReferenceServer(dir, store.warehouse("s3://lake/crm"));
                var relay = new RecordingRelay(reference.url());
                var product = new Product(dir, GATEWAY.formatted(port, relay.url(), MARK, storage(store)));
                var nessie = new Nessie(
                        dir, port, store, NESSIE.formatted(product.api().url()))) {
            Api.Credentials login = product.asRoot().createPrincipalWithoutRoles("engine");
            for (String catalog : List.of("shop", "crm")) {
                product.cli("grant", "ddl", "--on", catalog, "--to", "principal:engine");
            }
            // The gateway started before Nessie, so its first listing found nobody there.
            product.cli("catalog", "sync");

            runSpark(dir, product.api().url(), login);
            runTrino(dir, product.api().url(), login, store);

            assertThat(relay.calls())
                    .anyMatch(
                            call -> call.method().equals("POST") && call.path().endsWith("/tables/leads"))
                    .allMatch(call -> ("Bearer " + MARK).equals(call.authorization()));
            // A request that does go around shows in the log, and all earlier ones are there by then.
            assertThat(nessie.api().statusOf("/iceberg/v1/around")).isEqualTo(401);
            Path log = dir.resolve("nessie-access.log");
            await().until(() -> Files.readString(log).contains("/around"));
            assertThat(Files.readAllLines(log))
                    .anyMatch(line -> line.matches(".* POST .*/tables/returns"))
                    .filteredOn(line -> !line.startsWith(MARK))
                    .containsExactly("- GET /iceberg/v1/around");
        }
    }

    private static void runSpark(Path dir, String gateway, Api.Credentials login) throws Exception {
        try (var spark = new Spark(dir)) {
            for (String warehouse : List.of("shop", "crm", "lake")) {
                spark.attach(warehouse, gateway, warehouse, login);
            }
            spark.sql("CREATE NAMESPACE shop.sales");
            spark.sql("CREATE NAMESPACE crm.people");
            spark.sql("CREATE TABLE shop.sales.orders (customer INT, total INT) USING iceberg");
            spark.sql("INSERT INTO lake.sales.orders VALUES (1, 10), (1, 5), (2, 7)");
            spark.sql(
                    "CREATE TABLE lake.people.customers USING iceberg AS SELECT * FROM VALUES (1, 'ada'), (2, 'bo') v(id, name)");

            assertThat(spark.sql(JOIN.formatted("orders", "customers"))).containsExactly("ada 15", "bo 7");
        }
    }

    private static void runTrino(Path dir, String gateway, Api.Credentials login, ObjectStore store) throws Exception {
        try (var trino = new Trino(dir, gateway, login, store, "shop", "lake")) {
            trino.sql("CREATE TABLE shop.sales.returns (customer INT, total INT)");
            trino.sql("INSERT INTO shop.sales.returns VALUES (3, 2), (3, 4)");
            trino.sql("CREATE TABLE lake.people.leads (id INT, name VARCHAR)");
            trino.sql("INSERT INTO lake.people.leads VALUES (3, 'cy')");

            assertThat(trino.sql("SHOW TABLES FROM lake.sales")).containsExactly("orders", "returns");
            assertThat(trino.sql(JOIN.formatted("returns", "leads"))).containsExactly("cy 6");
            assertThat(trino.sql(JOIN.formatted("orders", "customers"))).containsExactly("ada 15", "bo 7");
            assertThatThrownBy(() -> trino.sql("DROP TABLE lake.people.leads"))
                    .as("Trino always asks for a purge")
                    .hasMessageContaining("TABLE_DELETE_FILES");
        }
    }

    private static String storage(ObjectStore store) {
        return "{type: sts, endpoint: '%s', access-key-id: %s, secret-access-key: %s}"
                .formatted(store.api().url(), ObjectStore.ACCESS_KEY, store.secretKey());
    }
}
