package io.floegate.gateway.contract;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.event.Outcome;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import io.floegate.gateway.http.Percent;
import io.floegate.gateway.operation.Route;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What clients can rely on, whichever catalog is behind the gateway. It is all seen from outside, so that it holds for real ones too. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class UpstreamContract {
    Rig rig;
    Client root;

    /** Points the catalog at the upstream. Whatever of the upstream must not reach a client holds the text MARKER. */
    abstract void connect(Rig.Settings settings);

    boolean hasTransactions() {
        return true;
    }

    /** Polaris refuses a plus, and on file storage a space too. */
    boolean takesSpaceAndPlusInNames() {
        return true;
    }

    @BeforeAll
    void start() {
        rig = Rig.start(this::connect);
        root = rig.root().catalog();
    }

    @AfterAll
    void stop() {
        rig.close();
    }

    @Test
    void theConfigurationLeadsOnlyToTheGateway() {
        Answer config = rig.root().http().get("/v1/config?warehouse=prod").expect(200);

        assertThat(config.json().at("/overrides/prefix").asText()).isEqualTo("prod");
        assertThat(config.json().at("/overrides/namespace-separator").asText()).isEqualTo("%1F");
        assertThat(config.json().get("defaults").has("prefix")).isFalse();
        assertThat(config.text()).doesNotContain("MARKER", "http");
        List<String> endpoints = config.json()
                .get("endpoints")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
        assertThat(endpoints)
                .isSubsetOf(Stream.of(Route.values()).map(Route::endpoint).toList());
        assertThat(endpoints.contains(Route.COMMIT_TRANSACTION.endpoint())).isEqualTo(hasTransactions());
    }

    @Test
    void icebergsClientWorksWithTablesAndViewsInANestedNamespace() throws IOException {
        var schema = new Schema(Types.NestedField.optional(1, "id", Types.LongType.get()));
        Namespace outer = Namespace.of(Lake.namespace(root, "outer").name());
        Namespace inner = Namespace.of(outer.level(0), "inner");
        TableIdentifier draft = TableIdentifier.of(inner, "draft");
        TableIdentifier orders = TableIdentifier.of(inner, "orders");
        TableIdentifier view = TableIdentifier.of(inner, "recent");
        try (RESTCatalog iceberg = rig.root().iceberg()) {
            iceberg.createNamespace(inner);
            iceberg.buildTable(draft, schema).createTransaction().commitTransaction();
            iceberg.loadTable(draft)
                    .updateSchema()
                    .addColumn("note", Types.StringType.get())
                    .commit();
            iceberg.renameTable(draft, orders);
            iceberg.buildView(view)
                    .withSchema(schema)
                    .withDefaultNamespace(inner)
                    .withQuery("spark", "select 1")
                    .create();

            assertThat(iceberg.listNamespaces(outer)).containsExactly(inner);
            assertThat(iceberg.listTables(inner)).containsExactly(orders);
            assertThat(iceberg.listViews(inner)).containsExactly(view);
            assertThat(iceberg.loadTable(orders).schema().findField("note")).isNotNull();
            assertThat(iceberg.dropTable(orders, false)).isTrue();
            assertThat(iceberg.tableExists(orders)).isFalse();
        }
    }

    @Test
    void aSpaceAndAPlusNameTwoTablesOrAreBothRefused() {
        ObjectPath sales = Lake.namespace(root, "sales");
        if (!takesSpaceAndPlusInNames()) {
            Stream.of("a b", "a+b")
                    .map(name -> sales.child(Kind.TABLE, name))
                    .forEach(table -> root.post(Lake.collection(table), Lake.definition(table))
                            .expect(400));
            assertThat(root.get(Lake.url(sales) + "/tables").json().get("identifiers"))
                    .isEmpty();
            return;
        }
        ObjectPath spaced = Lake.table(root, sales, "a b");
        ObjectPath plus = Lake.table(root, sales, "a+b");
        User bob = rig.user("bob");
        rig.allow(bob, Privilege.TABLE_READ_DATA, spaced);

        Answer asJavaWritesIt =
                bob.catalog().get(Lake.collection(spaced) + "/a+b").expect(200);

        assertThat(asJavaWritesIt.json().at("/metadata/table-uuid").asText())
                .isEqualTo(Lake.uuidOf(root, spaced))
                .isNotEqualTo(Lake.uuidOf(root, plus));
        bob.catalog().get(Lake.url(plus)).expect(404);
    }

    @ParameterizedTest
    @ValueSource(strings = {"t;v=1", "t%3Bv=1", "t/", "t%2F", "%60t%60", "%2574"})
    void anotherSpellingDoesNotGetPastADeny(String spelling) {
        ObjectPath table = Lake.table(root, Lake.namespace(root, "sales"), "t");
        User bob = rig.user("bob");
        rig.allow(bob, Privilege.CATALOG_MANAGE_CONTENT, table.parent());
        rig.deny(bob, Privilege.TABLE_DROP, table);

        assertThat(bob.catalog().delete(Lake.collection(table) + "/" + spelling).status())
                .isIn(400, 404);
        root.get(Lake.url(table)).expect(200);
    }

    @Test
    void aDotDoesNotReachANestedNamespace() {
        ObjectPath outer = Lake.namespace(root, "outer");
        Lake.table(root, Lake.create(root, outer.child(Kind.NAMESPACE, "b")), "t");

        assertThat(root.get(Lake.url(outer) + ".b/tables/t").status()).isIn(400, 404);
    }

    @Test
    void aTableComesWithoutTheUpstreamsKeysOrLinks() {
        ObjectPath table = Lake.table(root, Lake.namespace(root, "sales"), "t");

        Answer loaded = root.with("X-Iceberg-Access-Delegation", "vended-credentials")
                .get(Lake.url(table))
                .expect(200);

        assertThat(loaded.text()).doesNotContain("MARKER", "storage-credentials", "refresh-credentials-endpoint");
    }

    @Test
    void pagesHoldAllThatTheCallerMaySeeAndNoOtherName() {
        ObjectPath sales = Lake.namespace(root, "sales");
        Stream.of("a_open", "b_hidden", "c_open", "d_hidden", "e_open").forEach(name -> Lake.table(root, sales, name));
        User bob = rig.user("bob");
        Stream.of("a_open", "c_open", "e_open")
                .forEach(name -> rig.allow(bob, Privilege.TABLE_READ_DATA, sales.child(Kind.TABLE, name)));

        var names = new ArrayList<String>();
        String token = "";
        do {
            Answer page = bob.catalog()
                    .get(Lake.url(sales) + "/tables?pageSize=2&pageToken=" + Percent.encode(token))
                    .expect(200);
            assertThat(page.text()).doesNotContain("_hidden");
            names.addAll(page.json().findValuesAsText("name"));
            token = page.json().path("next-page-token").textValue();
        } while (token != null);

        assertThat(names).containsExactlyInAnyOrder("a_open", "c_open", "e_open");
    }

    @Test
    void aCommitIsRecordedWithTheFileThatItWrote() {
        ObjectPath table = Lake.table(root, Lake.namespace(root, "sales"), "t");

        Answer committed =
                root.post(Lake.url(table), Lake.commit(Lake.SET_PROPERTY)).expect(200);

        assertThat(rig.outcomeOf(committed).landing(0).newMetadataLocation())
                .isEqualTo(committed.json().get("metadata-location").asText())
                .isEqualTo(root.get(Lake.url(table))
                        .json()
                        .get("metadata-location")
                        .asText());
    }

    @Test
    void aConflictComesAsIcebergsErrorAndNothingMore() {
        ObjectPath table = Lake.table(root, Lake.namespace(root, "sales"), "t");

        Answer stale = root.post(
                        Lake.url(table),
                        "{'requirements':[{'type':'assert-current-schema-id','current-schema-id':7}],'updates':[%s]}"
                                .formatted(Lake.SET_PROPERTY))
                .expect(409);

        assertThat(stale.json().get("error").fieldNames())
                .toIterable()
                .containsExactlyInAnyOrder("message", "type", "code");
        assertThat(rig.outcomeOf(stale).outcome()).isEqualTo(Outcome.CONFLICT);
    }

    @Test
    void aTableKeepsItsUuid() {
        ObjectPath table = Lake.table(root, Lake.namespace(root, "sales"), "t");
        String uuid = Lake.uuidOf(root, table);

        Answer answer = root.post(
                Lake.url(table), Lake.commit("{'action':'assign-uuid','uuid':'%s'}".formatted(UUID.randomUUID())));

        assertThat(answer.status()).isBetween(400, 499);
        assertThat(Lake.uuidOf(root, table)).isEqualTo(uuid);
    }

    @Test
    void aTransactionIsAppliedOrRefusedAsUnsupported() {
        ObjectPath table = Lake.table(root, Lake.namespace(root, "sales"), "t");

        root.post(
                        "/transactions/commit",
                        "{'table-changes':[{'identifier':%s,'requirements':[],'updates':[%s]}]}"
                                .formatted(Lake.identifier(table), Lake.SET_PROPERTY))
                .expect(hasTransactions() ? 204 : 406);

        assertThat(root.get(Lake.url(table)).text().contains("someone")).isEqualTo(hasTransactions());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "/api/catalog/polaris/v1/prod/applicable-policies",
                "/v1/prod/../../../management/v1/catalogs",
                "/v1/prod/../../../metrics"
            })
    void theUpstreamsOtherRoutesAreNotServed(String path) {
        assertThat(rig.root().http().get(path).status()).isIn(400, 404);
    }
}
