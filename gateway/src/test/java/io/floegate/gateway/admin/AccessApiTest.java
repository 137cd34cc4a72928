package io.floegate.gateway.admin;

import static io.floegate.gateway.admin.Admin.carrier;
import static io.floegate.gateway.admin.Admin.direct;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Preset;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Reply;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.yaml.snakeyaml.Yaml;

class AccessApiTest {
    private final Rig rig = Rig.shared();
    private final Admin root = Admin.of(rig.root());
    private final ObjectPath sales = Lake.namespace(rig.direct(), "sales");
    private final ObjectPath orders = Lake.table(rig.direct(), sales, "orders");
    private final User bob = rig.user("bob");
    private final String team = root.role(bob);

    @Test
    void aNameIsGrantedOnAsWhateverItIsUpstream() {
        ObjectPath view = Lake.create(rig.direct(), sales.child(Kind.VIEW, "recent"));
        ObjectPath inner = Lake.create(rig.direct(), sales.child(Kind.NAMESPACE, "inner"));

        for (ObjectPath path : List.of(orders, view, inner)) {
            bob.catalog().get(Lake.url(path)).expect(404);
            assertThat(root.grant("reader", path, team)
                            .expect(201)
                            .json()
                            .get("kind")
                            .asText())
                    .isEqualTo(path.kind().label());
            bob.catalog().get(Lake.url(path)).expect(200);
        }
        root.grant("reader", sales + ".nothing", team).expect(404);
    }

    @Test
    void aNameThatIsTwoThingsNeedsItsKind() {
        Lake.create(rig.direct(), sales.child(Kind.NAMESPACE, "orders"));

        assertThat(root.grant("reader", orders, team).expect(400).message()).contains("both a table and a namespace");
        root.grant("reader", orders, team, "'kind':'namespace'").expect(201);
        load().expect(404);
    }

    @Test
    void revokingOnePresetLeavesAnotherAndSaysSo() {
        String readers = carrier(root.grant("reader", orders, team));
        root.grant("writer", orders, team, "'for':'30m'").expect(201);

        JsonNode reply = root.revoke("writer", orders, team).expect(200).json();

        assertThat(reply.get("revoked"))
                .hasSize(Preset.WRITER.privilegesOn(Kind.TABLE).size());
        assertThat(reply.get("remaining").findValuesAsText("role")).containsExactly(readers);
        load().expect(200);
        append().expect(403);
    }

    @Test
    void aRevokeThatFindsNothingIsOnRecordAndNamesTheOtherPaths() {
        String inherited = carrier(root.grant("TABLE_WRITE_DATA", sales, team));
        String personal = carrier(root.grant("TABLE_READ_DATA", orders, direct(bob)));
        long revision = rig.state().revision();

        JsonNode reply =
                root.revoke("TABLE_READ_DATA", orders, team).expect(200).json();

        assertThat(reply.get("revoked")).isEmpty();
        assertThat(reply.get("remaining").findValuesAsText("role")).containsExactlyInAnyOrder(inherited, personal);
        assertThat(rig.state().revision()).isEqualTo(revision + 1);
        root.revoke("reader", sales + ".ordrs", team).expect(404);
    }

    @Test
    void aRevokeWorksWhileTheUpstreamIsDownAndAGrantDoesNot() {
        root.grant("reader", orders, team).expect(201);
        rig.tap().on(".*", request -> Answer.error(500, "Down", "down"));

        root.grant("writer", orders, team).expect(503);
        assertThat(root.revoke("reader", orders, team).expect(200).json().get("revoked"))
                .isNotEmpty();
    }

    @Test
    void aRevokeFindsATableThatWasRenamedBehindTheGatewaysBack() {
        root.grant("reader", orders, team).expect(201);
        ObjectPath moved = sales.child(Kind.TABLE, "moved");
        rig.direct().post("/tables/rename", Lake.rename(orders, moved)).expect(204);

        assertThat(root.revoke("reader", moved, team).expect(200).json().get("revoked"))
                .isNotEmpty();
        bob.catalog().get(Lake.url(moved)).expect(404);
    }

    @Test
    void aMadeRoleIsReusedOnlyWhileItIsTheGranteesAlone() {
        String first = carrier(root.grant("TABLE_LIST", sales, team));
        assertThat(carrier(root.grant("VIEW_LIST", sales, team))).isEqualTo(first);
        User eve = rig.user("eve");
        root.assignCatalogRole(first, root.role(eve)).expect(201);

        assertThat(carrier(root.grant("TABLE_READ_DATA", sales, team))).isNotEqualTo(first);
        load().expect(200);
        eve.catalog().get(Lake.url(orders)).expect(403);
    }

    @Test
    void denyingWriterLeavesReadingAndOnlyAnExplicitRevokeLiftsIt() {
        root.grant("writer", sales, team).expect(201);
        root.deny("writer", orders, team).expect(201);
        load().expect(200);

        assertThat(root.revoke("writer", orders, team).json().get("denies")).isNotEmpty();
        append().expect(403);

        root.revoke("writer", orders, team, "'effect':'deny'").expect(200);
        append().expect(200);
    }

    @Test
    void denyingReaderStopsTheLoadFromWhichAnEngineWouldFindTheFiles() {
        root.grant("reader", sales, team).expect(201);
        root.deny("reader", orders, team).expect(201);
        load().expect(403);

        root.revoke("reader", orders, team, "'effect':'deny'").expect(200);
        load().expect(200);
    }

    @Test
    void aCutOffStopsGrantsFromAboveAndIsListedWithTheGrants() {
        root.grant("TABLE_READ_DATA", sales, team, "'reason':'why'").expect(201);
        root.inherit(orders, false).expect(200);
        load().expect(404);

        JsonNode listed = root.own().get("/grants?on=" + sales).expect(200).json();
        assertThat(listed.get("cutOffs").findValuesAsText("on")).containsExactly(orders.toString());
        assertThat(listed.get("grants").findValuesAsText("reason")).containsExactly("why");
        Admin.of(bob).own().get("/grants?on=" + sales).expect(403);

        root.inherit(orders, true).expect(200);
        load().expect(200);
    }

    @Test
    void grantingAgainClearsWhatHasExpired() {
        root.grant("TABLE_LIST", sales, team, "'for':'1ms'").expect(201);
        await().until(() -> !root.explain(bob.name(), "TABLE_LIST", sales)
                .json()
                .get("allowed")
                .asBoolean());

        root.grant("TABLE_LIST", sales, team, "'for':'1h'").expect(201);

        assertThat(root.own().get("/grants?on=" + sales).json().get("grants")).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "'for':'30'",
                "'for':'0s'",
                "'for':'999999999d'",
                "'expiresAt':'2001-01-01T00:00:00Z'",
                "'for':'1h','expiresAt':'2099-01-01T00:00:00Z'",
                "'notBefore':'2099-01-02T00:00:00Z','expiresAt':'2099-01-01T00:00:00Z'",
                "'ref':'main'",
                "'kind':'catalog'"
            })
    void limitsThatMakeNoSenseAreRefused(String limit) {
        root.grant("reader", orders, team, limit).expect(400);
        load().expect(404);
    }

    @Test
    void explainShowsAnAuditorTheGrantsAndACallerOnlyWhatARequestWould() {
        Admin self = Admin.of(bob);
        self.explain(bob.name(), "TABLE_LIST", orders).expect(404);
        root.grant("writer", orders, team, "'for':'1h'", "'refs':['audit_*']").expect(201);

        JsonNode reading =
                root.explain(bob.name(), "reader", orders).expect(200).json();
        assertThat(reading.get("allowed").asBoolean()).isTrue();
        assertThat(reading.get("until")).isEqualTo(reading.at("/grants/0/expiresAt"));

        JsonNode own = self.explain(bob.name(), "writer", orders).expect(200).json();
        assertThat(own.get("reasons").findValuesAsText("cause")).containsOnly("other-ref");
        assertThat(own.get("grants")).isEmpty();
        self.explain("root", "TABLE_LIST", orders).expect(403);
    }

    @Test
    void aRecordedDecisionIsExplainedToThoseWhoAuditItsObject() {
        root.grant("reader", orders, team).expect(201);
        User elsewhere = rig.user("auditor");
        root.grant("AUDIT_READ", Lake.namespace(rig.direct(), "hr"), direct(elsewhere))
                .expect(201);
        String read = "/decisions/" + load().header(Reply.DECISION_HEADER);
        String refused = "/decisions/" + append().header(Reply.DECISION_HEADER);

        assertThat(root.own()
                        .get(read)
                        .expect(200)
                        .json()
                        .at("/grants/0/privilege")
                        .asText())
                .isEqualTo("TABLE_READ_DATA");
        assertThat(root.own()
                        .get(refused)
                        .expect(200)
                        .json()
                        .at("/reasons/0/privilege")
                        .asText())
                .isEqualTo("TABLE_ADD_SNAPSHOT");
        Admin.of(elsewhere).own().get(refused).expect(404);
        Admin.of(bob).own().get(refused).expect(403);
    }

    @Test
    void catalogsAreListedToThoseWhoCanSeeThem() {
        assertThat(Admin.of(bob).own().get("/catalogs").json().get("catalogs")).isEmpty();
        root.grant("TABLE_LIST", orders, team).expect(201);
        assertThat(Admin.of(bob).own().get("/catalogs").json().findValuesAsText("name"))
                .containsExactly("prod");
    }

    @Test
    void everyRouteInTheOpenApiFileIsServed() {
        Object description =
                new Yaml().load(root.own().get("/openapi.yaml").expect(200).text());
        JsonNode paths = Json.tree(description).get("paths");

        assertThat(paths).isNotEmpty();
        paths.forEachEntry((path, methods) -> methods.fieldNames().forEachRemaining(method -> {
            // Signing out ends the token.
            User caller = path.equals("/sign-outs") ? rig.user("leaver") : bob;
            Answer answer =
                    Admin.of(caller).own().send(method.toUpperCase(Locale.ROOT), path.replace("{id}", "1"), null);
            // An answer to a review needs a body.
            if (path.matches("/(requests|promotions|reviews)/.*") && !path.endsWith("/answers")) {
                assertThat(answer.expect(404).message()).matches("(Request|Promotion|Review) 1 not found.*");
            } else {
                assertThat(answer.status()).as(method + " " + path).isIn(200, 400, 403);
            }
        }));
    }

    private Answer load() {
        return bob.catalog().get(Lake.url(orders));
    }

    private Answer append() {
        return bob.catalog().post(Lake.url(orders), Lake.commit(Lake.addSnapshot(1), Lake.setRef("main", 1)));
    }
}
