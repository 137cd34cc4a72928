package io.floegate.loadtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.floegate.loadtests.harness.Product;
import io.floegate.loadtests.programs.Lakehouse;
import io.floegate.loadtests.programs.ObjectStore;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each test has a user with one preset and nothing else, in a catalog of each storage mode. */
@Tag("programs")
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SparkPresetsIT {
    private static final String INSERT = "INSERT INTO {t} VALUES (9, 'z')";
    private static final String ALTER = "ALTER TABLE {t} ADD COLUMN note STRING";
    private static final String SET_PROPERTY = "ALTER TABLE {t} SET TBLPROPERTIES ('team' = 'sales')";
    private static final String RENAME = "ALTER TABLE {t} RENAME TO sales.renamed";
    private static final String DROP = "DROP TABLE {t}";
    private static final String CREATE = "CREATE TABLE {t}_new (id INT) USING iceberg";
    private static final String EXPIRE = "CALL {user}.system.expire_snapshots('{t}', TIMESTAMP '2999-01-01 00:00:00')";

    private Lakehouse lakehouse;
    private ObjectStore store;

    @BeforeAll
    void start() throws Exception {
        lakehouse = new Lakehouse(Product.newDirectory("presets"));
        store = lakehouse.minio();
        lakehouse.addCatalog("sts", store, Lakehouse.STS);
        lakehouse.addCatalog("sign", store, Lakehouse.SIGN);
        lakehouse.start("");
        for (String catalog : List.of("sts", "sign")) {
            lakehouse.addUser(catalog, "CATALOG_MANAGE_CONTENT", catalog);
            lakehouse.sql("CREATE NAMESPACE " + catalog + ".sales");
        }
    }

    @AfterAll
    void stop() {
        lakehouse.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {"sts", "sign"})
    void aReaderQueriesAndChangesNothing(String catalog) throws Exception {
        User reader = onItsTable("reader", catalog);

        assertThat(reader.sql("SELECT * FROM {t} ORDER BY id")).containsExactly("1 a", "2 b");
        reader.readsMetadataTables();
        String first = reader.sql("SELECT snapshot_id FROM {t}.snapshots ORDER BY committed_at")
                .get(0);
        assertThat(reader.sql("SELECT * FROM {t} VERSION AS OF " + first)).containsExactly("1 a");

        List<String> files = reader.files();
        assertThatThrownBy(() -> reader.sql(INSERT)).hasMessageFindingMatch("Access Denied|TABLE_WRITE_FILES");
        reader.isRefused(ALTER, DROP, EXPIRE);
        assertThat(reader.files()).isEqualTo(files);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sts", "sign"})
    void aWriterInsertsAndMergesButCannotAlterDropOrExpire(String catalog) throws Exception {
        User writer = onItsTable("writer", catalog);

        writer.sql(INSERT);
        writer.sql("""
                MERGE INTO {t} t USING (SELECT * FROM VALUES (1, 'merged'), (3, 'c') v(id, item)) s ON t.id = s.id
                WHEN MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *""");
        writer.sql("DELETE FROM {t} WHERE id = 2");

        assertThat(writer.sql("SELECT * FROM {t} ORDER BY id")).containsExactly("1 merged", "3 c", "9 z");
        writer.readsMetadataTables();
        writer.isRefused(ALTER, SET_PROPERTY, RENAME, DROP, DROP + " PURGE", EXPIRE, CREATE);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sts", "sign"})
    void ddlCreatesAltersReplacesRenamesAndDropsButCannotExpireOrDeleteFiles(String catalog) throws Exception {
        User ddl = withTable("ddl", catalog);
        lakehouse.addUser(ddl.name, "ddl", catalog + ".sales");

        ddl.isRefused(EXPIRE, "CREATE NAMESPACE {user}.elsewhere");
        ddl.readsMetadataTables();
        ddl.sql(CREATE);
        ddl.sql("CREATE TABLE {t}_copy USING iceberg AS SELECT * FROM {t}");
        ddl.sql("REPLACE TABLE {t}_copy USING iceberg AS SELECT sum(id) AS total FROM {t}");
        assertThat(ddl.sql("SELECT total FROM {t}_copy")).containsExactly("3");
        ddl.sql("CREATE VIEW {t}_view AS SELECT max(item) AS last FROM {t}");
        assertThat(ddl.sql("SELECT * FROM {t}_view")).containsExactly("b");
        ddl.sql("DROP VIEW {t}_view");

        ddl.sql(ALTER);
        ddl.sql(SET_PROPERTY);
        ddl.sql("ALTER TABLE {t} UNSET TBLPROPERTIES ('team')");
        ddl.sql("ALTER TABLE {t} ADD PARTITION FIELD item");
        ddl.sql("ALTER TABLE {t} WRITE ORDERED BY id");
        ddl.sql("ALTER TABLE {t} CREATE BRANCH audit");
        ddl.sql("ALTER TABLE {t} DROP BRANCH audit");
        ddl.sql(RENAME);
        assertThat(ddl.sql("SELECT * FROM {user}.sales.renamed ORDER BY id")).containsExactly("1 a None", "2 b None");

        List<String> files = ddl.files();
        // Spark deletes the files itself, after the drop. It only warns when keys fail, but throws when signing does.
        Throwable purge = catchThrowable(() -> ddl.sql("DROP TABLE {user}.sales.renamed PURGE"));
        if (catalog.equals("sign")) {
            assertThat(purge).hasMessageContaining("Table does not exist");
        } else {
            assertThat(purge).isNull();
        }
        ddl.sql("DROP TABLE {t}_new");
        ddl.sql("DROP TABLE {t}_copy");
        assertThat(ddl.sql("SHOW TABLES IN {user}.sales")).noneMatch(row -> row.matches(".*(renamed|_new|_copy).*"));
        assertThat(ddl.files()).isNotEmpty().isEqualTo(files);
    }

    @ParameterizedTest
    @ValueSource(strings = {"sts", "sign"})
    void aMaintainerCompactsExpiresAndDeletesFilesButCannotAlterOrDrop(String catalog) throws Exception {
        User maintainer = onItsTable("maintainer", catalog);
        maintainer.isRefused(ALTER, SET_PROPERTY, RENAME, DROP, CREATE);

        maintainer.sql("CALL {user}.system.rewrite_manifests('{t}')");
        maintainer.sql("CALL {user}.system.rewrite_data_files(table => '{t}', options => map('rewrite-all', 'true'))");
        assertThat(maintainer.dataFiles()).hasSize(3);
        maintainer.sql(EXPIRE);
        assertThat(maintainer.dataFiles()).hasSize(1);

        String orphan = maintainer.folder() + "data/orphan.parquet";
        store.put(orphan);
        maintainer.sql("CALL {user}.system.remove_orphan_files(table => '{t}', prefix_listing => true)");
        assertThat(maintainer.dataFiles())
                .as("after a listing, in which it is too young")
                .contains(orphan);
        maintainer.sql("CREATE OR REPLACE TEMP VIEW old AS SELECT 's3://lake/" + orphan + "' AS file_path,"
                + " TIMESTAMP '2000-01-01 00:00:00' AS last_modified");
        maintainer.sql("CALL {user}.system.remove_orphan_files(table => '{t}', file_list_view => 'old')");
        assertThat(maintainer.dataFiles()).hasSize(1).doesNotContain(orphan);

        assertThat(maintainer.sql("SELECT * FROM {t} ORDER BY id")).containsExactly("1 a", "2 b");
        assertThat(maintainer.sql("SELECT count(*) FROM {t}.snapshots")).containsExactly("1");
        maintainer.readsMetadataTables();
    }

    @ParameterizedTest
    @ValueSource(strings = {"sts", "sign"})
    void aPurgeByTheGatewayTakesBothDdlAndMaintainer(String catalog) throws Exception {
        User purger = withTable("purger", catalog);
        String table = catalog + ".sales." + purger.name;
        lakehouse.addUser(purger.name, "ddl", table);
        purger.sql("SET `spark.sql.catalog.{user}.rest-catalog-purge`=true");
        purger.isRefused(DROP + " PURGE");
        assertThat(purger.dataFiles()).hasSize(2);

        lakehouse.product().cli("grant", "maintainer", "--on", table, "--to", "principal:" + purger.name);
        purger.sql(DROP + " PURGE");

        assertThat(purger.files()).isEmpty();
    }

    private User onItsTable(String preset, String catalog) throws Exception {
        User user = withTable(preset, catalog);
        lakehouse.addUser(user.name, preset, catalog + ".sales." + user.name);
        return user;
    }

    /** The table has two rows, in two files and two snapshots. */
    private User withTable(String preset, String catalog) {
        var user = new User(preset + "_" + catalog, catalog);
        String table = catalog + ".sales." + user.name;
        lakehouse.sql("CREATE TABLE " + table + " USING iceberg AS SELECT 1 AS id, 'a' AS item");
        lakehouse.sql("INSERT INTO " + table + " VALUES (2, 'b')");
        return user;
    }

    /** A principal, its catalog in Spark and its table, which all have one name. */
    private final class User {
        private final String name;
        private final String catalog;

        User(String name, String catalog) {
            this.name = name;
            this.catalog = catalog;
        }

        List<String> sql(String statement) {
            return lakehouse.sql(
                    statement.replace("{t}", name + ".sales." + name).replace("{user}", name));
        }

        void readsMetadataTables() {
            for (String table : List.of("snapshots", "history", "refs", "manifests", "files", "partitions")) {
                assertThat(sql("SELECT * FROM {t}." + table)).as(table).isNotEmpty();
            }
        }

        /** By the gateway, and with no effect on the table. */
        void isRefused(String... statements) {
            List<String> before = sql("SELECT file FROM {t}.metadata_log_entries");
            for (String statement : statements) {
                assertThatThrownBy(() -> sql(statement), "%s", statement).hasMessageContaining("ForbiddenException");
            }
            assertThat(sql("SELECT file FROM {t}.metadata_log_entries")).isEqualTo(before);
        }

        String folder() {
            return catalog + "/sales/" + name + "/";
        }

        List<String> files() {
            return store.keysUnder(folder());
        }

        List<String> dataFiles() {
            return store.keysUnder(folder() + "data/");
        }
    }
}
