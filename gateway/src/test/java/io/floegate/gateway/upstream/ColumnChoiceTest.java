package io.floegate.gateway.upstream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Columns;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.types.TypeUtil;
import org.junit.jupiter.api.Test;

/** The bound on the columns that the log keeps, and the tags of tables that are over it. */
class ColumnChoiceTest {
    private static final String LONG = "s".repeat(1000);

    private final Rig rig = Rig.shared();
    private final Client root = rig.root().catalog();
    private final Cli cli = Cli.as(rig.root());
    private final ObjectPath crm = Lake.namespace(root, "crm");
    private final String pii = Rig.unique("PII").toUpperCase(Locale.ROOT);

    @Test
    void anOrdinarySchemaHasTheNamesThatIcebergGivesIt() {
        String point = struct(field(6, "x", "'long'"));
        String schema = struct(field(1, "id", "'long'") + ","
                        + field(
                                2,
                                "way",
                                "{'type':'list','element-id':5,'element-required':false,'element':%s}".formatted(point))
                        + ","
                        + field(
                                3,
                                "notes",
                                "{'type':'map','key-id':7,'key':'string','value-id':8,'value-required':false,'value':%s}"
                                        .formatted(struct(field(9, "a.b", "'string'")))))
                .replace('\'', '"');

        assertThat(read(schema, new ColumnChoice(Set.of(), () -> 10_000)))
                .isEqualTo(new Columns(
                        0, TypeUtil.indexNameById(SchemaParser.fromJson(schema).asStruct())));
    }

    @Test
    void tenThousandColumnsWithOrdinaryNamesAreAllKept() {
        Columns columns = read(struct(fields(10_000)), new ColumnChoice(Set.of(), () -> 10_000));

        assertThat(columns.names()).hasSize(10_000);
        assertThat(columns.partial()).isFalse();
    }

    @Test
    void wideTablesShareOneRoomAndNarrowOnesNeedNone() {
        create("wide", struct(fields(1000)));
        var afterRoomIsTaken = ColumnChoice.of(rig.state(), Id.random(), 1000);

        assertThat(read(struct(fields(1000)), afterRoomIsTaken).names()).hasSize(256);
        assertThat(read(struct(fields(256)), afterRoomIsTaken).partial()).isFalse();
    }

    @Test
    void aStructWithALongNameLeavesLittleInTheLog() {
        Columns kept = columnsOf(create("t", struct(field(1, LONG, struct(fields(9999))))));

        assertThat(kept.partial()).isTrue();
        assertThat(String.join("", kept.names().values()).length()).isLessThan(20_000);
    }

    @Test
    void aTaggedFieldThatIsPushedOverTheBoundKeepsItsTagWhichStillFollowsTheData() {
        ObjectPath users = create("users", struct(field(1, "s", struct(fields(100)))));
        ObjectPath mart = Lake.table(root, crm, "mart");
        User analyst = rig.user("analyst");
        rig.allow(analyst, Privilege.TABLE_READ_DATA, crm);
        cli.run("tag restrict %s", pii).json();
        cli.run("tag clear %s --to principal:root", pii).json();
        cli.run("tag add %s %s --column s.f101", pii, users).json();

        root.post(
                        Lake.url(users),
                        Lake.commit(
                                "{'action':'add-schema','schema':%s}"
                                        .formatted(struct(field(1, LONG, struct(fields(100))))),
                                "{'action':'set-current-schema','schema-id':-1}"))
                .expect(200);
        root.get(Lake.url(users)).expect(200);

        assertThat(columnsOf(users).names()).containsEntry(101, LONG + ".f101").doesNotContainKey(100);
        assertThat(cli.run("tag add %s %s --column %s.f100", pii, users, LONG).err())
                .contains("name the whole table");
        analyst.catalog().get(Lake.url(users)).expect(403);
        analyst.catalog().get(Lake.url(mart)).expect(200);
        cli.run("lineage add %s %s --column %s=id", users, mart, LONG).json();
        analyst.catalog().get(Lake.url(mart)).expect(403);
    }

    @Test
    void aJobsEdgeFromATableWithFieldsLeftOutCarriesEveryColumnsTags() {
        ObjectPath users = create("users", struct(field(1, LONG, struct(fields(100)))));
        ObjectPath mart = Lake.table(root, crm, "mart");
        String source = "'namespace':'%s','name':'%s.users'".formatted(rig.url(), crm.name());

        rig.root()
                .http()
                .post("/api/v1/lineage", """
                {'eventType':'COMPLETE','eventTime':'2030-01-01T00:00:00Z','job':{'namespace':'n','name':'j'},'inputs':[{%s}],
                 'outputs':[{'namespace':'%s','name':'%s.mart',
                  'facets':{'columnLineage':{'fields':{'id':{'inputFields':[{%s,'field':'%s'}]}}}}}]}""".formatted(source, rig.url(), crm.name(), source, LONG))
                .expect(200);

        assertThat(rig.state().tags().lineage().edge(Asset.of(rig.securable(users)), Asset.of(rig.securable(mart))))
                .hasValueSatisfying(edge -> assertThat(edge.whole()).isTrue());
    }

    @Test
    void aNameInAnotherCaseIsNotTakenForOneThatMayBeLeftOut() {
        assertThat(new Columns(0, Map.of(1, "ssn"), true).idOf("SSN")).isEmpty();
        assertThat(new Columns(0, Map.of(1, "ssn")).idOf("SSN")).contains(1);
    }

    private ObjectPath create(String name, String schema) {
        root.post(Lake.url(crm) + "/tables", "{'name':'%s','schema':%s}".formatted(name, schema))
                .expect(200);
        ObjectPath table = crm.child(Kind.TABLE, name);
        root.get(Lake.url(table)).expect(200);
        return table;
    }

    private Columns columnsOf(ObjectPath table) {
        var bindings = rig.state().bindings();
        return bindings.columnsOf(bindings.at(table).orElseThrow().id()).orElseThrow();
    }

    private static Columns read(String schema, ColumnChoice choice) {
        String metadata = "{'schemas':[{'schema-id':4,'fields':[]},%s]}".formatted(schema);
        return Schemas.columns(0, metadata.replace('\'', '"').getBytes(UTF_8), choice);
    }

    /** Their ids begin at 2, and each is named after its id. */
    private static String fields(int count) {
        return IntStream.range(2, 2 + count)
                .mapToObj(id -> field(id, "f" + id, "'long'"))
                .collect(joining(","));
    }

    private static String field(int id, String name, String type) {
        return "{'id':%d,'name':'%s','required':false,'type':%s}".formatted(id, name, type);
    }

    private static String struct(String fields) {
        return "{'type':'struct','fields':[%s]}".formatted(fields);
    }
}
