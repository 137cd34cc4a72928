package io.floegate.gateway.proxy;

import static io.floegate.eventlog.model.Privilege.CATALOG_MANAGE_CONTENT;
import static io.floegate.eventlog.model.Privilege.TABLE_READ_DATA;
import static io.floegate.eventlog.model.Privilege.TABLE_WRITE_DATA;
import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.TestKafka;
import io.floegate.gateway.harness.User;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.sandbox.Sandbox;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The virtual catalog "all" has prod.sales as "shop", and the whole catalog dev as "test". */
class VirtualCatalogsTest {
    private static final ObjectPath DEV = ObjectPath.ofCatalog("dev");
    private static final ObjectPath SALES = Lake.CATALOG.child(Kind.NAMESPACE, "sales");
    private static final Schema SCHEMA = new Schema(Types.NestedField.optional(1, "id", Types.LongType.get()));
    private static final Sandbox SECOND = Sandbox.start(TestKafka.newDirectory("dev"), 0);
    private static Rig rig;

    private final ObjectPath orders = Lake.table(rig.root().catalog(), SALES, Rig.unique("orders"));
    private final User user = rig.user("user");
    private final Client all = user.http().under("/v1/all");

    @BeforeAll
    static void start() {
        rig = Rig.start(settings -> {
            settings.catalog().putAll(Map.of("environment", "prod", "read-across-environments", "true"));
            settings.catalogs().put("dev", Map.of("uri", SECOND.uri().toString(), "environment", "dev"));
            settings.node()
                    .putAll(Map.of(
                            "allow-mixed-environments",
                            "true",
                            "mounts",
                            Map.of("all", Map.of("shop", "prod.sales", "test", "dev"))));
        });
        Lake.create(rig.root().catalog(), SALES);
    }

    @AfterAll
    static void stop() {
        rig.close();
        SECOND.close();
    }

    private static String identifier(String name, String... levels) {
        return Json.tree(Map.of("namespace", List.of(levels), "name", name)).toString();
    }

    @Test
    void oneClientWorksAcrossTheMountsAndTheLogNamesTheRealObjects() throws IOException {
        rig.allow(user, TABLE_WRITE_DATA, orders);
        rig.allow(user, CATALOG_MANAGE_CONTENT, DEV);
        Namespace scratch = Namespace.of("test", Rig.unique("scratch"));
        try (RESTCatalog catalog = user.icebergWith(Map.of("token", user.token(), "warehouse", "all"))) {
            catalog.createNamespace(scratch);
            catalog.buildTable(TableIdentifier.of(scratch, "a"), SCHEMA)
                    .createTransaction()
                    .commitTransaction();
            catalog.renameTable(TableIdentifier.of(scratch, "a"), TableIdentifier.of(scratch, "b"));
            catalog.loadTable(TableIdentifier.of("shop", orders.name()))
                    .newAppend()
                    .commit();

            assertThat(catalog.listNamespaces()).containsExactly(Namespace.of("shop"), Namespace.of("test"));
            assertThat(catalog.listNamespaces(Namespace.of("test"))).contains(scratch);
            assertThat(catalog.loadNamespaceMetadata(Namespace.of("test"))).isEmpty();
            assertThat(catalog.listTables(Namespace.of("test"))).isEmpty();
            assertThat(catalog.tableExists(TableIdentifier.of("test", "b"))).isFalse();
            assertThat(catalog.listTables(scratch)).containsExactly(TableIdentifier.of(scratch, "b"));
            assertThat(catalog.listTables(Namespace.of("shop")))
                    .containsExactly(TableIdentifier.of("shop", orders.name()));
        }
        assertThat(Cli.as(rig.root())
                        .run("audit log --principal %s --kind commit", user.name())
                        .json()
                        .findValuesAsText("object"))
                .containsExactly("dev." + scratch.level(1) + ".a", orders.toString());
    }

    @Test
    void aRenameOrATransactionAcrossMountsIsA400() {
        rig.allow(user, CATALOG_MANAGE_CONTENT, Lake.CATALOG);
        String here = identifier(orders.name(), "shop");
        String there = identifier("t", "test", "x");
        String change = "{'identifier':%s,'requirements':[],'updates':[]}";

        assertThat(List.of(
                        all.post("/tables/rename", "{'source':%s,'destination':%s}".formatted(here, there)),
                        all.post(
                                "/tables/rename",
                                "{'source':%s,'destination':%s}".formatted(here, identifier("t", "sales"))),
                        all.post(
                                "/transactions/commit",
                                "{'table-changes':[%s,%s]}"
                                        .formatted(change.formatted(here), change.formatted(there)))))
                .allSatisfy(answer -> assertThat(answer.expect(400).message()).contains("across mounts"));
        all.delete("/namespaces/shop").expect(400);
    }

    @Test
    void aHiddenMountLooksLikeNone() {
        user.http().get("/v1/config?warehouse=all").expect(404);
        rig.allow(user, TABLE_READ_DATA, DEV);

        assertThat(all.get("/namespaces").json().get("namespaces")).hasToString("[[\"test\"]]");
        assertThat(all.get("/namespaces/shop/tables/t").expect(404).message())
                .startsWith("Table does not exist: shop.t ");
        assertThat(all.get("/namespaces/none/tables/t").expect(404).message())
                .startsWith("Table does not exist: none.t ");
    }

    @Test
    void aMountIsNoWayIntoAnotherEnvironment() {
        rig.allow(user, CATALOG_MANAGE_CONTENT, Lake.CATALOG);
        rig.root()
                .http()
                .put(
                        "/api/management/v1/principals/" + user.name(),
                        "{'currentEntityVersion':1,'properties':{'environment':'dev'}}")
                .expect(200);
        String table = "/namespaces/shop/tables/" + orders.name();

        all.get(table).expect(200);
        assertThat(List.of(
                        all.post(table, Lake.commit(Lake.SET_PROPERTY)),
                        all.delete(table),
                        all.post("/namespaces/shop/tables", Lake.definition(SALES.child(Kind.TABLE, "n"))),
                        all.post(
                                "/tables/rename",
                                "{'source':%s,'destination':%s}"
                                        .formatted(identifier(orders.name(), "shop"), identifier("n", "shop")))))
                .allSatisfy(answer -> assertThat(answer.expect(403).message()).contains("another environment"));
        user.http()
                .with("X-Floegate-Environment", "dev")
                .get("/v1/config?warehouse=all")
                .expect(403);
    }
}
