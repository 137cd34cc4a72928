package io.floegate.gateway.admin;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Edge;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Securable;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Apply and export. Each test has a realm of its own, since pruning reaches everything. */
class AccessFileTest {
    private static final String FILE = """
            principals:
              etl:
                environment: prod
                roles: [loaders]
              scheduler: {}
            roles:
              loaders:
                properties: {team: '${env:HOME}'}
            catalog-roles:
              prod:
                auditors:
                  to: [loaders, 'group:risk']
            grants:
              - allow: writer
                on: prod.sales.orders
                to: loaders
                refs: ['audit_*']
                expires-at: 2090-01-31T09:00:00Z
                reason: CHG-1042
              - allow: [reader, NAMESPACE_LIST]
                on: prod.sales
                to: principal:etl
              - deny: TABLE_READ_DATA
                on: prod.sales.pay
                to: loaders
              - allow: AUDIT_READ
                on: prod
                to: catalog-role:auditors
              - allow: PRINCIPAL_IMPERSONATE
                on: principal:etl
                to: principal:scheduler
              - allow: ddl
                on: prod.sales.gone
                to: loaders
                expires-at: 2001-01-01
            inheritance-off:
              - on: prod.sales.pay
            """;

    private final Rig rig = Rig.start(settings -> {});
    private final Cli root = Cli.as(rig.root());
    private final ObjectPath sales = Lake.create(rig.root().catalog(), Lake.CATALOG.child(Kind.NAMESPACE, "sales"));
    private final ObjectPath orders = Lake.table(rig.direct(), sales, "orders");
    private final ObjectPath pay = Lake.table(rig.direct(), sales, "pay");

    @TempDir
    Path directory;

    @AfterEach
    void stop() {
        rig.close();
    }

    private Cli.Result apply(Cli who, String yaml, String flags) throws IOException {
        return who.run("apply %s%s", Files.writeString(directory.resolve("access.yaml"), yaml), flags);
    }

    private static List<String> changes(Cli.Result result) {
        return result.json()
                .get("changes")
                .valueStream()
                .map(change ->
                        change.get("action").asText() + " " + change.get("what").asText())
                .toList();
    }

    @Test
    void tagsAndLineageGoThroughAFileAndPruningSparesWhatJobsReported() throws IOException {
        apply(root, """
      tags:
        - {tag: pii.email, on: 'kafka://broker:9092/users', column: mail}
        - {tag: COST, on: prod.sales.pay, column: id}
        - {tag: SALES, on: prod.sales}
      restricted: [PII]
      clearances:
        - {tag: PII, to: 'group:privacy', expires-at: 2090-01-01, reason: CHG-7}
      lineage:
        - {from: 'kafka://broker:9092/users', to: prod.sales.orders, columns: [{from: mail, to: id}]}
        - {from: prod.sales.pay, to: prod.sales.orders, propagation: BOTH, block: [PII]}
      """, "").json();
        assertThat(root.run("tag show %s", orders).json().findValuesAsText("name"))
                .containsExactly("COST", "PII.EMAIL", "SALES");
        rig.root().catalog().get(Lake.url(orders)).expect(403);
        rig.root().catalog().get(Lake.url(pay)).expect(200);
        Edge reported =
                Edge.reported(Asset.outside("kafka://broker:9092/pay"), Asset.of(rig.securable(pay)), true, List.of());
        rig.emit(new AccessEvent.LineageSet(reported));

        String exported = export();
        assertThat(changes(apply(root, exported, " --prune"))).isEmpty();
        apply(root, "restricted: []", " --prune").json();
        assertThat(rig.state().tags().allSet()).isEmpty();
        assertThat(rig.state().tags().lineage().edges()).containsExactly(reported);
        apply(root, exported, "").json();
        assertThat(export()).isEqualTo(exported);
        rig.root().catalog().get(Lake.url(orders)).expect(403);
    }

    private String export() {
        return Admin.of(rig.root())
                .own()
                .get("/access-file")
                .expect(200)
                .json()
                .get("text")
                .asText();
    }

    @Test
    void aFileIsShownThenAppliedAndItsExportChangesNothing() throws IOException {
        List<String> planned = changes(apply(root, FILE, " --dry-run"));
        assertThat(planned)
                .contains(
                        "add principal etl in the environment prod",
                        "add role loaders for principal:etl",
                        "add catalog role prod/auditors for group:risk",
                        "add allow writer on prod.sales.orders to loaders for the refs audit_* until 2090-01-31T09:00:00Z (CHG-1042)",
                        "add inheritance off on prod.sales.pay");
        assertThat(rig.state().principals().named("etl")).isEmpty();
        assertThat(apply(root, FILE, " --check").status()).isEqualTo(1);

        assertThat(changes(apply(root, FILE, ""))).isEqualTo(planned);
        JsonNode login = root.run("principal reset etl").json().get("credentials");
        Client etl = rig.anonymous()
                .bearing(rig.logIn(
                        login.get("clientId").asText(),
                        login.get("clientSecret").asText()))
                .under("/v1/prod");
        etl.get(Lake.url(orders)).expect(200);
        etl.post(Lake.url(orders), Lake.commit(Lake.addSnapshot(1), Lake.setRef("audit_1", 1)))
                .expect(200);
        etl.post(Lake.url(orders), Lake.commit(Lake.setRef("main", 1))).expect(403);
        etl.get(Lake.url(pay) + "/credentials").expect(403);

        assertThat(export())
                .contains("${env:HOME}", "allow: [writer]", "on: prod.sales.orders")
                .doesNotContain("gone", "root", "salt");
        assertThat(changes(apply(root, FILE, " --prune"))).isEmpty();
        assertThat(changes(apply(root, export(), " --prune"))).isEmpty();

        root.run("revoke TABLE_SET_STATISTICS --on %s --from loaders", orders).json();
        assertThat(export()).doesNotContain("writer").contains("TABLE_ADD_SNAPSHOT");
        assertThat(changes(apply(root, export(), " --prune"))).isEmpty();
    }

    @Test
    void pruningTakesAwayWhatIsNotListedButForRootAndApprovedRequests() throws IOException {
        apply(root, FILE, "").json();
        User oncall = rig.user("oncall");
        String request = Cli.as(oncall)
                .run("request reader --on %s --for 1h --reason INC-1", orders)
                .json()
                .get("id")
                .asText();
        root.run("approve %s", request).json();
        String smaller = "principals: {etl: {}, %s: {}}".formatted(oncall.name());

        assertThat(changes(apply(root, smaller, ""))).isEmpty();
        assertThat(changes(apply(root, smaller, " --prune")))
                .contains(
                        "remove principal scheduler",
                        "remove role loaders",
                        "remove allow reader on prod.sales to principal:etl",
                        "remove inheritance off on prod.sales.pay",
                        "change principal etl: properties {}");

        assertThat(export()).doesNotContain("grants", "roles", "inheritance");
        oncall.catalog().get(Lake.url(orders)).expect(200);
        rig.root().catalog().get(Lake.url(pay)).expect(200);
    }

    @Test
    void aFileAsPeopleSaveItGivesTheSameResultOrNamesItsLineAndChangesNothing() throws IOException {
        List<String> planned = changes(apply(root, FILE, " --dry-run"));
        for (String time : List.of("2090-01-31 09:00 UTC", "2090-01-31 10:00:00+0100", "'2090/1/31 9:00:00.000z'")) {
            String saved = "\uFEFF"
                    + FILE.replace("2090-01-31T09:00:00Z", time)
                            .replace("TABLE_READ_DATA", "table_read_data")
                            .replace("writer", "Writer")
                            .replace("\n", "\r\n");
            assertThat(changes(apply(root, saved, " --dry-run"))).as(time).isEqualTo(planned);
        }
        Map<List<String>, String> faults = Map.of(
                List.of("2090-01-31T09:00:00Z", "2090-01-31 09:00"),
                ":18: grants.expires-at must be a date",
                List.of("expires-at: 2090", "expires: 2090"),
                ":18: grants.expires is not a known key",
                List.of("deny: TABLE_READ_DATA", "deny: TABLE_READ"),
                ":23: 'TABLE_READ' is neither",
                List.of("on: prod.sales.orders", "on: prod.sales.order"),
                ":14: Table does not exist",
                List.of("['audit_*']", "[]"),
                ":17: grants.refs is empty",
                List.of("['audit_*']", "main; audit_*"),
                ":17: grants.refs must be patterns with commas between them",
                List.of("'group:risk'", "'group: risk'"),
                ":11: 'to' takes one group",
                List.of("to: principal:etl", "to: group:a, group:b"),
                ":20: 'to' takes one group",
                List.of("roles: [loaders]", "roles: [loader]"),
                ":2: PrincipalRole loader not found",
                List.of("to: principal:scheduler", "to: principal:nobody"),
                ":29: Principal nobody not found");
        for (var fault : faults.entrySet()) {
            Cli.Result result = apply(
                    root, FILE.replace(fault.getKey().get(0), fault.getKey().get(1)), "");
            assertThat(result.status()).isEqualTo(2);
            assertThat(result.err()).contains("access.yaml" + fault.getValue());
        }
        assertThat(apply(root, "# nothing\n", " --prune").err()).contains("the file is empty");
        assertThat(rig.state().roles().named(null, "loaders")).isEmpty();
    }

    @Test
    void aCallerAppliesOnlyWhatTheyManage() throws IOException {
        User lead = rig.user("lead");
        rig.allow(lead, Privilege.CATALOG_MANAGE_ACCESS, sales);
        String grant = "grants: [{allow: reader, on: %s, to: 'group:sales'}]";

        assertThat(changes(apply(Cli.as(lead), grant.formatted(orders), ""))).hasSize(1);
        assertThat(apply(Cli.as(lead), grant.formatted("prod"), " --dry-run").status())
                .isEqualTo(1);
        assertThat(apply(Cli.as(lead), grant.formatted(orders), " --prune --dry-run")
                        .status())
                .isEqualTo(1);
        assertThat(apply(Cli.as(lead), "principals: {root: {}}", " --dry-run").status())
                .isEqualTo(1);
        assertThat(apply(Cli.as(lead), "catalog-roles: {prod: {catalog_admin: {to: 'group:sales'}}}", "")
                        .status())
                .isEqualTo(1);
        assertThat(Cli.as(lead).run("export").status()).isEqualTo(1);
    }

    @Test
    void namesAndReasonsWithSpacesAtTheirEdgesSurviveAnExport() throws IOException {
        Admin admin = Admin.of(rig.root());
        User member = rig.user("member");
        admin.polaris()
                .post("/principal-roles", "{'principalRole':{'name':' padded '}}")
                .expect(201);
        admin.assign(" padded ", member.name()).expect(201);
        admin.grant("reader", sales, "group:cn=risk,ou=teams", "'reason':'pasted '")
                .expect(201);
        admin.grant("reader", orders, " padded ").expect(201);

        assertThat(changes(apply(root, export(), " --prune"))).isEmpty();
    }

    @Test
    void aGroupKeepsTheRoleThatWasMadeForItWhenAnExportIsApplied() throws IOException {
        Admin admin = Admin.of(rig.root());
        String made = Admin.carrier(
                admin.grantOnService("SERVICE_MANAGE_ACCESS", "group:ops").expect(201));
        admin.assign(made, rig.user("deputy").name()).expect(201);

        assertThat(changes(apply(root, export(), " --prune"))).isEmpty();
    }

    @Test
    void pruningEndsTheAllowsOnAVanishedTableAndKeepsItsDenies() throws IOException {
        apply(
                        root,
                        "grants: [{allow: reader, on: %1$s, to: 'group:a'}, {deny: TABLE_READ_DATA, on: %1$s, to: 'group:b'}]"
                                .formatted(pay),
                        "")
                .json();
        Securable table = rig.securable(pay);
        rig.emit(new AccessEvent.ObjectDetached(((Securable.Entity) table).object()));

        assertThat(changes(apply(root, "{}", " --prune")))
                .containsExactly("remove allow reader on prod.sales.pay to group:a");
        assertThat(rig.state().grants().on(table).map(Grant::denies)).containsExactly(true);
    }

    @Test
    void pruningTakesThePropertiesOfAPrincipalThatStaysThoughUnlisted() throws IOException {
        apply(root, "principals: {root: {environment: dev}}", "").json();

        assertThat(changes(apply(root, export(), " --prune"))).isEmpty();
        assertThat(changes(apply(root, "{}", " --prune"))).containsExactly("change principal root: properties {}");
    }

    @Test
    void aManagerWhoIsBarredFromANamespaceCannotExportItsGrants() {
        User deputy = rig.user("deputy");
        Admin.of(rig.root()).assign("service_admin", deputy.name()).expect(201);
        Admin.of(rig.root()).grant("reader", pay, "group:payroll").expect(201);
        Admin.of(deputy).own().get("/access-file").expect(200);

        rig.deny(deputy, Privilege.CATALOG_MANAGE_ACCESS, sales);

        assertThat(Admin.of(deputy).own().get("/access-file").expect(403).message())
                .doesNotContain("pay");
    }

    @Test
    void theDifferenceSaysWhoseSecretOpensANewPrincipal() throws IOException {
        assertThat(changes(apply(root, "principals: {etl: {client-id: abc, first-login: prod}}", " --dry-run")))
                .containsExactly("add principal etl, who logs in with the secret of abc at the catalog prod");
    }

    @Test
    void aPrincipalWithoutASecretGetsOneByARotation() throws IOException {
        apply(root, "principals: {etl: {}}", "").json();
        User keeper = rig.user("keeper");
        rig.allow(keeper, Privilege.PRINCIPAL_ROTATE_CREDENTIALS, ObjectPath.SERVICE);

        JsonNode login = Admin.of(keeper)
                .polaris()
                .post("/principals/etl/rotate", "{}")
                .expect(200)
                .json()
                .get("credentials");

        assertThat(rig.logIn(
                        login.get("clientId").asText(),
                        login.get("clientSecret").asText()))
                .isNotEmpty();
    }
}
