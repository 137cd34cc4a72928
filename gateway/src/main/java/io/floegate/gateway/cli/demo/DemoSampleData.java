package io.floegate.gateway.cli.demo;

import io.floegate.gateway.cli.client.Failure;
import io.floegate.gateway.cli.client.GatewayClient;
import java.io.IOException;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;

/** What stands around the demo's story, so that each view of the console has something to show. All of it goes through the real APIs. */
final class DemoSampleData {
    private static final String ACCESS = """
            role create analysts
            role create privacy
            role assign analysts dashboards
            role assign privacy erasure
            grant reader --on prod --to analysts
            deny reader --on prod.hr --to analysts --reason HR-policy
            grant maintainer --on prod.crm --to privacy
            grant writer --on prod.marts --to loaders --for 8h --reason nightly-load
            grant reader --on prod.sales.orders --to principal:release --for 2h --reason CHG-1057
            grant ddl --on dev --to principal:notebook
            grant reader --on dev.sales --to principal:release
            tag add PII.EMAIL kafka://broker:9092/signups --column email
            tag add FINANCE prod.sales.orders
            lineage add kafka://broker:9092/signups prod.crm.users --column email=email
            lineage add prod.crm.users prod.marts.customers --column email=email
            lineage add prod.sales.orders prod.marts.customers
            lineage add prod.marts.customers prod.marts.revenue --block PII
            tag clear PII --to privacy
            tag restrict PII
            """;

    private final DemoPrincipal root;

    DemoSampleData(DemoPrincipal root) {
        this.root = root;
    }

    void build() throws IOException {
        create(
                "prod",
                Map.of(
                        "crm.users", "id email country",
                        "hr.salaries", "id amount",
                        "marts.customers", "id email orders",
                        "marts.revenue", "month amount"));
        create("dev", Map.of("sales.orders", "id item coupon"));
        DemoPrincipal dashboards = root.create("dashboards", "prod");
        DemoPrincipal erasure = root.create("erasure", "prod");
        DemoPrincipal notebook = root.create("notebook", "dev");
        DemoPrincipal release = root.create("release", null);
        ACCESS.lines().forEach(root::runQuietly);

        load(dashboards, "sales.orders", "marts.revenue", "marts.customers", "hr.salaries", "crm.users");
        load(erasure, "crm.users");
        load(notebook, "sales.orders");
        dashboards.runQuietly("request writer --on prod.marts.revenue --for 4h --reason backfill-Q3");
        release.runQuietly("promote plan dev.sales.orders prod.sales.orders --reason CHG-1057");
    }

    /** The first column is a number, and the others are text. */
    private void create(String catalog, Map<String, String> columnsByTable) throws IOException {
        try (RESTCatalog client = root.client(catalog)) {
            for (Map.Entry<String, String> table : new TreeMap<>(columnsByTable).entrySet()) {
                var name = TableIdentifier.parse(table.getKey());
                if (!client.namespaceExists(name.namespace())) {
                    client.createNamespace(name.namespace());
                }
                String[] columns = table.getValue().split(" ", -1);
                client.createTable(
                        name,
                        new Schema(IntStream.range(0, columns.length)
                                .mapToObj(i -> Types.NestedField.optional(
                                        i + 1, columns[i], i == 0 ? Types.LongType.get() : Types.StringType.get()))
                                .toList()));
            }
        }
    }

    /** Some of these are refused, which is as good for the audit log. */
    private static void load(DemoPrincipal actor, String... tables) {
        GatewayClient client = GatewayClient.logIn(actor.login());
        for (String table : tables) {
            try {
                client.send("GET", "/v1/prod/namespaces/" + table.replace(".", "/tables/"), null);
            } catch (Failure refused) {
                if (refused.httpStatus() != 403 && refused.httpStatus() != 404) {
                    throw refused;
                }
            }
        }
    }
}
