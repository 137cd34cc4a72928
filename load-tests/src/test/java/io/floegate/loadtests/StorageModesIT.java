package io.floegate.loadtests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.loadtests.harness.Api;
import io.floegate.loadtests.harness.Product;
import io.floegate.loadtests.programs.Lakehouse;
import io.floegate.loadtests.programs.ObjectStore;
import io.floegate.loadtests.programs.PyIceberg;
import io.floegate.loadtests.programs.Spark;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("programs")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class StorageModesIT {
    private Path dir;
    private Lakehouse lakehouse;
    private Map<String, ObjectStore> stores;

    @BeforeAll
    void start() throws Exception {
        dir = Product.newDirectory("storage");
        lakehouse = new Lakehouse(dir);
        ObjectStore minio = lakehouse.minio();
        ObjectStore seaweedFs = lakehouse.seaweedFs();
        lakehouse.addCatalog("sts_minio", minio, Lakehouse.STS);
        lakehouse.addCatalog("sign_minio", minio, Lakehouse.SIGN);
        lakehouse.addCatalog("sign_seaweedfs", seaweedFs, Lakehouse.SIGN);
        stores = Map.of("sts_minio", minio, "sign_minio", minio, "sign_seaweedfs", seaweedFs);
        lakehouse.start("");
    }

    @AfterAll
    void stop() {
        lakehouse.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"sts_minio", "sign_minio", "sign_seaweedfs"})
    void sparkCreatesWritesAndReadsWithNoKeysOfItsOwn(String catalog) throws Exception {
        lakehouse.addUser(catalog, "ddl,writer", catalog);
        String orders = catalog + ".shop.orders";
        String copy = catalog + ".shop.copy";

        lakehouse.sql("CREATE NAMESPACE " + catalog + ".shop");
        lakehouse.sql("CREATE TABLE " + orders + " (id INT, city STRING) USING iceberg PARTITIONED BY (city)");
        // These become parts of keys, which a signature must encode as the store does.
        lakehouse.sql("INSERT INTO " + orders + " VALUES (1, 'São Paulo'), (2, 'a+b/c=d%')");
        lakehouse.sql("CREATE TABLE " + copy + " USING iceberg AS SELECT * FROM " + orders);

        assertThat(lakehouse.sql("SELECT * FROM " + copy)).containsExactlyInAnyOrder("1 São Paulo", "2 a+b/c=d%");
        ObjectStore store = stores.get(catalog);
        assertThat(store.keysUnder(catalog + "/shop/orders/data/"))
                .hasSize(2)
                .allSatisfy(key -> assertThat(key).endsWith(".parquet"));
        String file = store.keysUnder(catalog + "/shop/copy/data/").get(0);
        assertThat(store.api().statusOf("/" + ObjectStore.BUCKET + "/" + file))
                .as("a read with no signature")
                .isEqualTo(403);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sts_minio", "sign_minio", "sign_seaweedfs"})
    void sparkUploadsALargeFileInParts(String catalog) throws Exception {
        String user = catalog + "_bulk";
        lakehouse.addUser(user, "ddl", catalog);
        String noise = user + ".bulk.noise";

        lakehouse.sql("CREATE NAMESPACE " + user + ".bulk");
        lakehouse.sql("CREATE TABLE " + noise + " USING iceberg"
                + " AS SELECT id, unhex(sha2(string(id), 512)) AS hash FROM range(0, 200000, 1, 1)");

        assertThat(lakehouse.sql("SELECT file_size_in_bytes > 2 * " + Spark.PART_BYTES + " FROM " + noise + ".files"))
                .containsExactly("True");
        assertThat(lakehouse.sql("SELECT count_if(hash = unhex(sha2(string(id), 512))) FROM " + noise))
                .containsExactly("200000");
    }

    /** SeaweedFS does not check the body of a bulk delete, so there Spark is sent to the gateway with it. */
    @Test
    void sparkDeletesExpiredFilesOnSeaweedFs() throws Exception {
        lakehouse.addUser("janitor", "ddl,maintainer", "sign_seaweedfs");
        lakehouse.sql("CREATE NAMESPACE janitor.logs");
        lakehouse.sql("CREATE TABLE janitor.logs.lines USING iceberg AS SELECT 1 AS id");
        lakehouse.sql("INSERT OVERWRITE janitor.logs.lines VALUES (2)");
        ObjectStore store = stores.get("sign_seaweedfs");
        assertThat(store.keysUnder("sign_seaweedfs/logs/lines/data/")).hasSize(2);

        lakehouse.sql("CALL janitor.system.expire_snapshots('logs.lines', TIMESTAMP '2999-01-01 00:00:00')");

        assertThat(store.keysUnder("sign_seaweedfs/logs/lines/data/")).hasSize(1);
        assertThat(lakehouse.sql("SELECT id FROM janitor.logs.lines")).containsExactly("2");
    }

    @Test
    void pyIcebergWritesAndReadsThroughSts() throws Exception {
        Api.Credentials login = lakehouse.addUser("python", "ddl,writer", "sts_minio");

        JsonNode result = PyIceberg.orders(dir, lakehouse.product(), "sts_minio", login, "create");

        assertThat(result.get("refusal").isNull()).as(result.toString()).isTrue();
        assertThat(result.get("ids")).hasToString("[1,2,3]");
        assertThat(stores.get("sts_minio").keysUnder("sts_minio/sales/orders/data/"))
                .hasSize(1);
        assertThat(lakehouse.sql("SELECT id FROM python.sales.orders")).containsExactly("1", "2", "3");
    }
}
