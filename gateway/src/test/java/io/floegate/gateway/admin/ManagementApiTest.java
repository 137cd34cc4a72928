package io.floegate.gateway.admin;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import io.floegate.gateway.http.Percent;
import io.floegate.gateway.http.Reply;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ManagementApiTest {
    private final Rig rig = Rig.shared();
    private final User rootUser = rig.root();
    private final Admin root = Admin.of(rootUser);
    private final Client api = root.polaris();

    /** Every operation of Polaris's specification, with a body that root could send. */
    static Stream<String> operations() {
        String update = " {'currentEntityVersion':1,'properties':{}}";
        String grant = " {'grant':{'type':'namespace','namespace':['sales'],'privilege':'TABLE_LIST'}}";
        String role = "/catalogs/prod/catalog-roles/catalog_admin";
        return Stream.of(
                "GET /catalogs",
                "POST /catalogs {'catalog':{}}",
                "GET /catalogs/prod",
                "PUT /catalogs/prod" + update,
                "DELETE /catalogs/prod",
                "GET /principals",
                "POST /principals {'principal':{'name':'x'}}",
                "GET /principals/root",
                "PUT /principals/root" + update,
                "DELETE /principals/root",
                "POST /principals/root/rotate",
                "POST /principals/root/reset",
                "GET /principals/root/principal-roles",
                "PUT /principals/root/principal-roles {'principalRole':{'name':'service_admin'}}",
                "DELETE /principals/root/principal-roles/service_admin",
                "GET /principal-roles",
                "POST /principal-roles {'principalRole':{'name':'x'}}",
                "GET /principal-roles/service_admin",
                "PUT /principal-roles/service_admin" + update,
                "DELETE /principal-roles/service_admin",
                "GET /principal-roles/service_admin/principals",
                "GET /principal-roles/service_admin/catalog-roles/prod",
                "PUT /principal-roles/service_admin/catalog-roles/prod {'catalogRole':{'name':'catalog_admin'}}",
                "DELETE /principal-roles/service_admin/catalog-roles/prod/catalog_admin",
                "GET /catalogs/prod/catalog-roles",
                "POST /catalogs/prod/catalog-roles {'catalogRole':{'name':'x'}}",
                "GET " + role,
                "PUT " + role + update,
                "DELETE " + role,
                "GET " + role + "/principal-roles",
                "GET " + role + "/grants",
                "PUT " + role + "/grants" + grant,
                "POST " + role + "/grants" + grant);
    }

    @Test
    void someoneWhoManagesAllContentButNoAccessGetsNothingDone() {
        User owner = rig.user("owner");
        rig.allow(owner, Privilege.CATALOG_MANAGE_CONTENT, Lake.CATALOG);
        long revision = rig.state().revision();

        operations()
                .filter(operation -> !operation.equals("GET /catalogs/prod"))
                .forEach(operation -> assertThat(send(owner, operation).status())
                        .as(operation)
                        .isEqualTo(403));

        assertThat(rig.state().revision()).isEqualTo(revision);
        assertThat(rig.tap().seen()).isEmpty();
    }

    @Test
    void toAStrangerACatalogLooksLikeOneThatDoesNotExist() {
        User stranger = rig.user("stranger");

        operations().forEach(operation -> {
            Answer real = send(stranger, operation);
            assertThat(real.status()).as(operation).isIn(403, 404);
            assertThat(real.header(Reply.DECISION_HEADER)).as(operation).isNotNull();
            assertThat(gist(send(stranger, operation.replace("prod", "none"))))
                    .as(operation)
                    .isEqualTo(gist(real).replace("prod", "none"));
        });
    }

    @ParameterizedTest
    @CsvSource({
        "/principals,principal,principals",
        "/principal-roles,principalRole,roles",
        "/catalogs/prod/catalog-roles,catalogRole,roles"
    })
    void anEntityIsCreatedReadUpdatedByVersionAndDeleted(String all, String field, String listField) {
        String name = Rig.unique("a/b é+");
        String one = all + "/" + Percent.encode(name);
        String creation = "{'%s':{'name':'%s','properties':{'k':'v'}}}".formatted(field, name);

        api.get(one).expect(404);
        api.post(all, creation).expect(201);
        api.post(all, creation).expect(409);
        JsonNode first = api.get(one).expect(200).json();
        assertThat(first.at("/properties/k").asText()).isEqualTo("v");
        assertThat(first.get("createTimestamp").asLong())
                .isEqualTo(first.get("lastUpdateTimestamp").asLong());
        assertThat(api.get(all).json().get(listField)).contains(first);

        String update = "{'currentEntityVersion':1,'properties':{'other':'w'}}";
        JsonNode second = api.put(one, update).expect(200).json();
        assertThat(second.get("entityVersion").asInt()).isEqualTo(2);
        assertThat(second.get("properties")).isEqualTo(Answer.parse("{\"other\":\"w\"}"));
        api.put(one, update).expect(409);

        api.delete(one).expect(204);
        api.delete(one).expect(404);
    }

    @Test
    void polarisWayOfGrantingGivesAccessAndEachLinkCanTakeItAway() {
        ObjectPath table = Lake.table(rootUser.catalog(), Lake.namespace(rootUser.catalog(), "sales"), "orders");
        User bob = rig.user("bob");
        String role = root.role(bob);
        String readers = catalogRole();
        String grants = "/catalogs/prod/catalog-roles/" + readers + "/grants";
        String grant = "{'type':'table','namespace':['%s'],'tableName':'orders','privilege':'TABLE_READ_DATA'}"
                .formatted(table.parent().name());
        root.assignCatalogRole(readers, role).expect(201);
        api.put(grants, "{'grant':" + grant + "}").expect(201);
        api.put(grants, "{'grant':" + grant + "}").expect(201);

        bob.catalog().get(Lake.url(table)).expect(200);
        assertThat(api.get(grants).json().get("grants"))
                .containsExactly(Answer.of(200, grant).json());
        assertThat(names("/principals/" + bob.name() + "/principal-roles")).containsExactly(role);
        assertThat(names("/principal-roles/" + role + "/principals")).containsExactly(bob.name());
        assertThat(names("/principal-roles/" + role + "/catalog-roles/prod")).containsExactly(readers);
        assertThat(names("/catalogs/prod/catalog-roles/" + readers + "/principal-roles"))
                .containsExactly(role);

        api.delete("/principals/" + bob.name() + "/principal-roles/" + role).expect(204);
        bob.catalog().get(Lake.url(table)).expect(404);
        root.assign(role, bob.name()).expect(201);
        api.delete("/principal-roles/" + role + "/catalog-roles/prod/" + readers)
                .expect(204);
        bob.catalog().get(Lake.url(table)).expect(404);
        root.assignCatalogRole(readers, role).expect(201);
        bob.catalog().get(Lake.url(table)).expect(200);
        api.post(grants + "?cascade=true", "{'grant':" + grant + "}").expect(501);
        api.post(grants + "?cascade=false", "{'grant':" + grant + "}").expect(201);
        bob.catalog().get(Lake.url(table)).expect(404);
    }

    @Test
    void theExtraFieldsComeBackAndADenyGoesOnlyWhenItIsNamed() {
        String grants = "/catalogs/prod/catalog-roles/" + catalogRole() + "/grants";
        String plain = "{'type':'catalog','privilege':'TABLE_WRITE_DATA'}";
        String deny =
                "{'type':'catalog','privilege':'TABLE_WRITE_DATA','effect':'deny','notBefore':'2030-01-01T00:00:00Z',"
                        + "'expiresAt':'2031-01-01T00:00:00Z','refs':['main'],'reason':'freeze'}";
        api.put(grants, "{'grant':" + deny + "}").expect(201);

        api.post(grants, "{'grant':" + plain + "}").expect(201);
        api.post(grants, "{'grant':" + deny.replace("main", "dev") + "}").expect(201);
        assertThat(api.get(grants).json().get("grants"))
                .containsExactly(Answer.of(200, deny).json());

        api.post(grants, "{'grant':" + deny + "}").expect(201);
        assertThat(api.get(grants).json().get("grants")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'type':'catalog','privilege':'TABLE_FLY'                                   | 400 | TABLE_FLY
            'type':'catalog','privilege':'reader'                                      | 400 | presets
            'type':'catalog','privilege':'SERVICE_MANAGE_ACCESS'                       | 400 | cannot be granted on a catalog
            'type':'catalog','privilege':'TABLE_LIST','namespace':['a']                | 400 | more than a catalog
            'type':'policy','privilege':'TABLE_LIST'                                   | 400 | must be one of
            'type':'table','namespace':['a'],'privilege':'TABLE_LIST'                  | 400 | tableName
            'type':'namespace','namespace':[],'privilege':'TABLE_LIST'                 | 400 | not the name of a namespace
            'type':'namespace','namespace':['..'],'privilege':'TABLE_LIST'             | 400 | could be read as another
            'type':'catalog','privilege':'TABLE_LIST','expires_at':'2030-01-01'        | 400 | expires_at
            'type':'catalog','privilege':'TABLE_LIST','expiresAt':'2030-01-01T00:00'   | 400 | with its zone
            'type':'catalog','privilege':'TABLE_LIST','effect':'Denied'                | 400 | effect
            'type':'catalog','privilege':'TABLE_LIST','refs':[]                        | 400 | refs
            'type':'catalog','privilege':'CATALOG_MANAGE_ACCESS','refs':['main']       | 400 | cannot be limited to refs
            'type':'namespace','namespace':['nowhere'],'privilege':'TABLE_LIST'        | 404 | Namespace does not exist
            'type':'view','namespace':['no'],'viewName':'v','privilege':'VIEW_LIST'    | 404 | View does not exist
            """)
    void aWrongGrantNamesItsCauseAndChangesNothing(String fields, int status, String cause) {
        long revision = rig.state().revision();

        Answer answer = api.put("/catalogs/prod/catalog-roles/catalog_admin/grants", "{'grant':{" + fields + "}}");

        assertThat(answer.expect(status).message()).contains(cause);
        assertThat(rig.state().revision()).isEqualTo(revision);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " ", "System$x", "a\\u001b[2J", "..", "\\ud800"})
    void aNameThatIsEmptyReservedOrInvisibleIsRefused(String name) {
        api.post("/principals", "{'principal':{'name':'" + name + "'}}").expect(400);
    }

    @Test
    void catalogsAreListedButNotChanged() {
        assertThat(api.get("/catalogs").json().get("catalogs"))
                .containsExactly(api.get("/catalogs/prod").expect(200).json());
        api.get("/catalogs/other").expect(404);
        assertThat(api.delete("/catalogs/prod").expect(403).message()).contains("configuration file");
    }

    private String catalogRole() {
        String name = Rig.unique("catalog-role");
        api.post("/catalogs/prod/catalog-roles", "{'catalogRole':{'name':'%s'}}".formatted(name))
                .expect(201);
        return name;
    }

    private List<String> names(String path) {
        return api.get(path).expect(200).json().findValuesAsText("name");
    }

    private static Answer send(User user, String operation) {
        String[] parts = operation.split(" ", 3);
        return Admin.of(user).polaris().send(parts[0], parts[1], parts.length == 3 ? parts[2] : null);
    }

    private static String gist(Answer answer) {
        return answer.text().replaceAll("decision \\w+", "");
    }
}
