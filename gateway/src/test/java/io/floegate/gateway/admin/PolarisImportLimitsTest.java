package io.floegate.gateway.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.admin.call.Directory;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.Tap;
import io.floegate.projections.state.AccessState;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the import leaves out, from a management API that answers as Polaris 1.7 does. */
class PolarisImportLimitsTest {
    private static final String API = "GET /api/management/v1/";
    private static final String IMPORTER = "1111111111111111";
    private static final String GATEWAY = "2222222222222222";

    @TempDir
    private Path directory;

    private final Tap polaris = new Tap(Rig.shared().url());

    PolarisImportLimitsTest() {
        polaris.on("POST /api/catalog/v1/oauth/tokens", request -> Answer.of(200, "{'access_token':'t'}"));
        answer("principals", """
                {'principals':[{'name':'root','clientId':'root'},{'name':'ops','clientId':'%s'},
                {'name':'proxy','clientId':'%s'},{'name':'etl','clientId':'3333333333333333'}]}""".formatted(IMPORTER, GATEWAY));
        roles("principal-roles", "service_admin", "loaders");
        roles("principals/(ops|proxy)/principal-roles", "service_admin");
        roles("principals/etl/principal-roles", "loaders");
        roles("catalogs/lake/catalog-roles", "catalog_admin", "shapers", "delta");
        roles("catalogs/lake/catalog-roles/catalog_admin/principal-roles", "service_admin");
        roles("catalogs/lake/catalog-roles/(shapers|delta)/principal-roles", "loaders");
        answer("catalogs/lake/catalog-roles/catalog_admin/grants", """
                {'grants':[{'type':'catalog','privilege':'CATALOG_MANAGE_ACCESS'},{'type':'catalog','privilege':'CATALOG_MANAGE_CONTENT'}]}""");
        answer("catalogs/lake/catalog-roles/shapers/grants", """
                {'grants':[{'type':'catalog','privilege':'TABLE_MANAGE_STRUCTURE'},
                {'type':'policy','namespace':['sales'],'policyName':'compaction','privilege':'POLICY_READ'},
                {'type':'generic-table','namespace':['sales'],'tableName':'events','privilege':'TABLE_READ_DATA'}]}""");
        polaris.on(
                API + "catalogs/lake/catalog-roles/delta/grants",
                request -> Answer.error(500, "IllegalStateException", "Invalid entity sub type: GENERIC_TABLE"));
    }

    @AfterEach
    void stop() {
        polaris.close();
    }

    private void answer(String path, String json) {
        polaris.on(API + path, request -> Answer.of(200, json));
    }

    private void roles(String path, String... names) {
        answer(path, "{'roles':[{'name':'%s'}]}".formatted(String.join("'},{'name':'", names)));
    }

    private Cli.Result importWith(Map<String, String> gatewayLogin, String options) {
        var env = new HashMap<>(gatewayLogin);
        env.putAll(Map.of("POLARIS_CLIENT_ID", IMPORTER, "POLARIS_CLIENT_SECRET", "s", "HOME", directory.toString()));
        return new Cli(env).run("import polaris %s --catalog lake=prod%s", polaris.uri(), options);
    }

    private static List<String> principals(Cli.Result imported) {
        return imported.json()
                .get("principals")
                .propertyStream()
                .map(Map.Entry::getKey)
                .toList();
    }

    @Test
    void itGivesRightsOnTheMappedCatalogsOnlyAndWarnsOfWhatIsLeftOutOrWider() throws IOException {
        try (Rig rig = Rig.start(settings -> {
            settings.tap().on("POST /v1/oauth/tokens", request -> Answer.of(200, "{'access_token':'t'}"));
            settings.catalog().put("auth", Map.of("type", "oauth2", "client-id", GATEWAY, "client-secret", "s"));
            settings.catalogs().put("other", Map.of("uri", settings.tap().uri().toString()));
        })) {
            Cli root = Cli.as(rig.root());
            Cli.Result imported = importWith(root.env(), "");
            root.run(
                            "apply %s",
                            Files.writeString(
                                    directory.resolve("access.yaml"),
                                    imported.json().toString()))
                    .json();

            assertThat(principals(imported)).containsExactlyInAnyOrder("ops", "etl");
            assertThat(root.run("explain ops CATALOG_MANAGE_ACCESS prod").status())
                    .isZero();
            assertThat(root.run("explain ops CATALOG_MANAGE_ACCESS other").status())
                    .isOne();
            assertThat(root.run("explain etl TABLE_MANAGE_STRUCTURE prod").status())
                    .isZero();
            assertThat(root.run("explain root TABLE_READ_DATA prod").status()).isOne();
            AccessState state = rig.state();
            assertThat(Directory.grantsOf(
                            state,
                            Grantee.principal(Directory.principal(state, "ops").id())))
                    .extracting(Grant::privilege)
                    .containsExactlyInAnyOrder(Privilege.CATALOG_MANAGE_ACCESS, Privilege.CATALOG_MANAGE_CONTENT);
            assertThat(state.roles().named("prod", "delta")).isEmpty();
            assertThat(imported.err().lines())
                    .map(line -> line.replace("floegate: ", ""))
                    .containsExactly(
                            "left out, as the gateway's service_admin manages all of its catalogs: SERVICE_MANAGE_ACCESS of the role service_admin, which becomes polaris_service_admin with its rights on the imported catalogs",
                            "wider here, by tagging, and reading the audit trail: CATALOG_MANAGE_ACCESS on the catalog, of the role catalog_admin in lake",
                            "wider here, by the updates set-default-spec and remove-schemas: TABLE_MANAGE_STRUCTURE on the catalog, of the role shapers in lake",
                            "left out, as the gateway has no such right: POLICY_READ on the policy sales.compaction, of the role shapers in lake",
                            "left out, as the gateway has no such right: TABLE_READ_DATA on the generic-table sales.events, of the role shapers in lake",
                            "left out, as Polaris answered 500 (Invalid entity sub type: GENERIC_TABLE): the role delta in lake",
                            "left out, as the gateway has a root of its own: the principal root",
                            "left out, as it is the gateway's own login at Polaris: the principal proxy");
        }
    }

    @Test
    void withoutAGatewayToAskItLeavesOutItsOwnLoginAndThoseThatAreNamed() {
        Cli.Result imported = importWith(Map.of(), " --skip-principal proxy");

        assertThat(principals(imported)).containsExactly("etl");
        assertThat(imported.err())
                .contains("the gateway did not say which login is its own", "so may the gateway: the principal ops");
        assertThat(importWith(Map.of(), " --skip-principal prxy").err())
                .contains("has no principal with the name or client id prxy");
    }

    @Test
    void aFailureThatMayPassEndsTheImportRatherThanLosingARole() {
        polaris.on(API + "catalogs/lake/catalog-roles/delta/grants", request -> Answer.error(503, "Busy", "try later"));

        Cli.Result imported = importWith(Map.of(), "");

        assertThat(imported.status()).isEqualTo(2);
        assertThat(imported.out()).contains("try later").doesNotContain("shapers");
    }
}
