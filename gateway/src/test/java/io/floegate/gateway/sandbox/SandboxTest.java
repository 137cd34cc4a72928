package io.floegate.gateway.sandbox;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.iceberg.BaseTransaction;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableCommit;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SandboxTest {
    private static final Schema SCHEMA = new Schema(Types.NestedField.required(1, "id", Types.LongType.get()));
    private static final Namespace SALES = Namespace.of("sales", "q1 +é");
    private static final TableIdentifier ORDERS = TableIdentifier.of(SALES, "orders");
    private static final TableIdentifier RETURNS = TableIdentifier.of(SALES, "returns");

    @TempDir
    Path dir;

    private Sandbox sandbox;
    private RESTCatalog client;

    @BeforeEach
    void startWithANamespace() {
        start();
        client.createNamespace(SALES);
    }

    @AfterEach
    void stop() throws IOException {
        client.close();
        sandbox.close();
    }

    @Test
    void aStagedCreateWithDataOutlivesARestart() throws IOException {
        Transaction create = client.buildTable(ORDERS, SCHEMA).createTransaction();
        create.newAppend()
                .appendFile(DataFiles.builder(PartitionSpec.unpartitioned())
                        .withPath("file:///data/a.parquet")
                        .withFileSizeInBytes(10)
                        .withRecordCount(3)
                        .build())
                .commit();
        create.commitTransaction();
        stop();
        start();

        assertThat(client.loadTable(ORDERS).newScan().planFiles()).hasSize(1);
        assertThat(client.loadTable(ORDERS).location()).startsWith("file://" + dir);
    }

    @Test
    void tablesAndViewsAreRenamedRegisteredAndListedInPages() {
        Table orders = client.createTable(ORDERS, SCHEMA);
        client.renameTable(ORDERS, RETURNS);
        client.registerTable(
                ORDERS, ((HasTableOperations) orders).operations().current().metadataFileLocation());
        var view = TableIdentifier.of(SALES, "recent");
        client.buildView(view)
                .withSchema(SCHEMA)
                .withDefaultNamespace(SALES)
                .withQuery("spark", "select 1")
                .create();

        assertThat(client.listTables(SALES)).containsExactlyInAnyOrder(ORDERS, RETURNS);
        assertThat(client.listViews(SALES)).containsExactly(view);
        assertThat(client.listNamespaces(Namespace.of("sales"))).containsExactly(SALES);
    }

    @Test
    void aTransactionAppliesAllOfItsCommitsOrNone() {
        TableCommit first = addingAColumn(client.createTable(ORDERS, SCHEMA), ORDERS);
        TableCommit stale = addingAColumn(client.createTable(RETURNS, SCHEMA), RETURNS);
        client.loadTable(RETURNS)
                .updateSchema()
                .addColumn("other", Types.LongType.get())
                .commit();

        assertThatThrownBy(() -> client.commitTransaction(first, stale)).isInstanceOf(CommitFailedException.class);
        assertThat(client.loadTable(ORDERS).schema().findField("note")).isNull();

        client.commitTransaction(first, addingAColumn(client.loadTable(RETURNS), RETURNS));
        assertThat(client.loadTable(RETURNS).schema().findField("note")).isNotNull();
    }

    @Test
    void errorsReachTheClientAsIcebergsExceptions() {
        client.createTable(ORDERS, SCHEMA);

        assertThatThrownBy(() -> client.loadTable(RETURNS)).isInstanceOf(NoSuchTableException.class);
        assertThatThrownBy(() -> client.createTable(ORDERS, SCHEMA)).isInstanceOf(AlreadyExistsException.class);
        assertThatThrownBy(() -> client.dropNamespace(SALES)).isInstanceOf(NamespaceNotEmptyException.class);
        assertThatThrownBy(() -> client.listTables(Namespace.of("SALES"))).isInstanceOf(NoSuchNamespaceException.class);
        assertThatThrownBy(() -> client.createNamespace(Namespace.of("a.b"))).hasMessageContaining("dot");
    }

    private void start() {
        sandbox = Sandbox.start(dir, 0);
        client = new RESTCatalog();
        client.initialize(
                "test",
                Map.of("uri", sandbox.uri().toString(), "io-impl", LocalFileIO.class.getName(), "rest-page-size", "1"));
    }

    private static TableCommit addingAColumn(Table table, TableIdentifier name) {
        var transaction = (BaseTransaction) table.newTransaction();
        transaction.updateSchema().addColumn("note", Types.StringType.get()).commit();
        return TableCommit.create(name, transaction.startMetadata(), transaction.currentMetadata());
    }
}
