package io.floegate.gateway.proxy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.ActivityEvent;
import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Preset;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

/** Iceberg's own Java client, unchanged. */
class StockClientTest {
    private static final Schema SCHEMA = new Schema(Types.NestedField.optional(1, "id", Types.LongType.get()));

    private final Rig rig = Rig.shared();
    private final Client root = rig.root().catalog();
    private final ObjectPath sales = Lake.namespace(root, "sales");
    private final TableIdentifier name = TableIdentifier.of(sales.name(), "orders");
    private final User etl = rig.user("etl");

    private static DataFile someFile() {
        return DataFiles.builder(PartitionSpec.unpartitioned())
                .withPath("/data/" + UUID.randomUUID() + ".parquet")
                .withFileSizeInBytes(10)
                .withRecordCount(1)
                .build();
    }

    private List<Grant> grant(Preset preset, ObjectPath on) {
        return preset.privilegesOn(on.kind()).stream()
                .map(privilege -> rig.allow(etl, privilege, on))
                .toList();
    }

    @Test
    void aWriterAppendsUntilTheRevokeAndBothAttemptsAreOnTheRecord() throws IOException {
        ObjectPath orders = Lake.table(root, sales, "orders");
        List<Grant> grants = grant(Preset.WRITER, orders);
        try (RESTCatalog catalog = etl.iceberg()) {
            Table table = catalog.loadTable(name);
            table.newAppend().appendFile(someFile()).commit();
            assertThatThrownBy(() -> table.updateSchema()
                            .addColumn("more", Types.LongType.get())
                            .commit())
                    .isInstanceOf(ForbiddenException.class)
                    .hasMessageContaining("TABLE_ADD_SCHEMA");

            grants.stream()
                    .filter(grant -> grant.privilege() != Privilege.TABLE_READ_DATA)
                    .forEach(grant -> rig.emit(new AccessEvent.Revoked(grant)));

            assertThatThrownBy(() -> table.newAppend().appendFile(someFile()).commit())
                    .isInstanceOf(ForbiddenException.class);
            assertThat(catalog.loadTable(name).snapshots()).hasSize(1);
        }
        assertThat(rig.activity().stream()
                        .filter(ActivityEvent.Attempted.class::isInstance)
                        .map(event -> ((ActivityEvent.Attempted) event).decision())
                        .filter(decision -> decision.subject().principal().equals(etl.id()))
                        .map(Decision::allowed))
                .containsExactly(true, false, false);
    }

    @Test
    void theDdlPresetIsEnoughToCreateWithDataReplaceRenameAndDrop() throws IOException {
        grant(Preset.DDL, sales);
        try (RESTCatalog catalog = etl.iceberg()) {
            var create = catalog.buildTable(name, SCHEMA).createTransaction();
            create.newAppend().appendFile(someFile()).commit();
            create.commitTransaction();
            var replace = catalog.buildTable(name, SCHEMA)
                    .withPartitionSpec(
                            PartitionSpec.builderFor(SCHEMA).identity("id").build())
                    .replaceTransaction();
            replace.commitTransaction();
            var renamed = TableIdentifier.of(sales.name(), "old_orders");
            catalog.renameTable(name, renamed);

            assertThat(catalog.listTables(Namespace.of(sales.name()))).containsExactly(renamed);
            assertThat(catalog.loadTable(renamed).spec().isPartitioned()).isTrue();
            assertThat(catalog.dropTable(renamed, false)).isTrue();
        }
    }

    @Test
    void anAppendWhoseReplyIsLostIsSentOnceAndNotTakenForAFailure() throws IOException {
        grant(Preset.WRITER, Lake.table(root, sales, "orders"));
        try (RESTCatalog catalog = etl.iceberg()) {
            Table table = catalog.loadTable(name);
            rig.tap().on("POST .*/tables/orders", request -> {
                rig.tap().pass(request);
                return null;
            });

            // Told "unknown", the client looks for its snapshot, and finds it.
            table.newAppend().appendFile(someFile()).commit();

            assertThat(rig.tap().seen("POST .*/tables/orders")).hasSize(1);
            assertThat(catalog.loadTable(name).snapshots()).hasSize(1);
        }
    }
}
