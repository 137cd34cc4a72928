package io.floegate.gateway.audit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The answers that sum others up: all access to an object, and the log in counts. */
class OverviewsTest {
    private final Rig rig = Rig.shared();
    private final User root = rig.root();
    private final ObjectPath sales = Lake.namespace(root.catalog(), "sales");
    private final ObjectPath orders = Lake.table(root.catalog(), sales, "orders");
    private final User etl = rig.user("etl");

    @Test
    void anObjectsHoldersAreThoseThatWhoCanNamesForEachPrivilege() {
        User barred = rig.user("barred");
        Cli.as(root)
                .run("grant writer --on %s --to principal:%s", sales, etl.name())
                .json();
        Cli.as(root)
                .run("grant ddl --on %s --to principal:%s", orders, barred.name())
                .json();
        rig.deny(barred, Privilege.TABLE_DROP, sales);

        JsonNode holders = ask(root, "access?on=" + orders).get("holders");

        for (String privilege : List.of("TABLE_READ_DATA", "TABLE_DROP", "TABLE_ADD_SCHEMA", "CATALOG_MANAGE_ACCESS")) {
            assertThat(holders.valueStream()
                            .filter(holder -> !holder.get("group").asBoolean()
                                    && holder.get("privileges").toString().contains('"' + privilege + '"'))
                            .map(holder -> holder.get("name").asText()))
                    .containsExactlyElementsOf(ask(root, "who-can?on=%s&privilege=%s".formatted(orders, privilege))
                            .get("principals")
                            .findValuesAsText("name"));
        }
        assertThat(named(holders, etl).get("presets")).hasToString("[\"reader\",\"writer\"]");
        assertThat(named(holders, barred).at("/hindered/denied"))
                .map(JsonNode::asText)
                .contains("TABLE_DROP");
    }

    @Test
    void anAuditorOfATableSeesOnlyThoseGrantsAboveItThatBearOnIt() {
        User auditor = rig.user("auditor");
        rig.allow(auditor, Privilege.AUDIT_READ, orders);
        Grant bearing = rig.allow(etl, Privilege.TABLE_READ_DATA, sales);
        Grant unrelated = rig.allow(etl, Privilege.VIEW_DROP, sales);

        assertThat(ask(auditor, "access?on=" + orders).toString())
                .contains(bearing.id().value())
                .doesNotContain(unrelated.id().value());
        auditor.http().get(AuditApi.MOUNT + "/access?on=" + sales).expect(403);
        etl.http().get(AuditApi.MOUNT + "/access?on=" + orders).expect(403);
    }

    @Test
    void theCountsAreOfTheEntriesThatTheLogGivesTheSameCaller() {
        User auditor = rig.user("auditor");
        rig.allow(auditor, Privilege.AUDIT_READ, orders);
        rig.allow(etl, Privilege.TABLE_READ_DATA, orders);
        etl.catalog().get(Lake.url(orders)).expect(200);
        etl.catalog().get(Lake.url(orders)).expect(200);
        etl.catalog().post(Lake.url(orders), Lake.commit(Lake.SET_PROPERTY)).expect(403);
        etl.catalog().get(Lake.url(sales.child(Kind.TABLE, "other"))).expect(404);
        etl.http().get("/api/floegate/v1/whoami").expect(200);
        String filter = "?since=30d&principal=" + etl.name();

        assertThat(totals(ask(auditor, "counts" + filter))).containsExactly(2, 1);
        assertThat(totals(ask(root, "counts" + filter))).containsExactly(3, 2);
        assertThat(totals(ask(root, "counts" + filter + "&quiet=true"))).containsExactly(2, 2);
        assertThat(ask(root, "log" + filter + "&quiet=true").get("events")).hasSize(4);
        assertThat(totals(ask(root, "counts?since=2001-01-01&until=2002-01-01")))
                .containsExactly(0, 0);
    }

    @Test
    void aPresetThatHasLostAPrivilegeIsNoLongerNamedAndASharedRoleIsNotDirect() {
        Cli cli = Cli.as(root);
        String role = cli.run("grant writer --on %s --to principal:%s", orders, etl.name())
                .json()
                .at("/grants/0/role")
                .asText();
        cli.run("deny ddl --on %s --to principal:%s", orders, etl.name()).json();
        assertThat(ask(root, "access?on=" + orders).findValuesAsText("preset")).contains("writer", "ddl");

        cli.run("revoke TABLE_READ_DATA --on %s --from principal:%s", orders, etl.name())
                .json();
        rig.emit(new AccessEvent.RoleAssigned(
                rig.state().roles().named(Rig.CATALOG, role).orElseThrow().id(),
                Grantee.principal(rig.user("other").id())));
        assertThat(ask(root, "access?on=" + orders).get("grants"))
                .filteredOn(grant -> grant.get("role").asText().equals(role))
                .isNotEmpty()
                .allMatch(grant ->
                        grant.get("preset").isNull() && !grant.get("direct").asBoolean());
    }

    @Test
    void aReadOnlyCatalogHindersOnlyThoseWhoHaveAGrantAndShadowModeIsTold() {
        try (Rig own = Rig.start(settings ->
                settings.catalog().putAll(Map.of("read-only", true, "shadow", Map.of("until", "2999-01-01"))))) {
            ObjectPath catalog = ObjectPath.ofCatalog(Rig.CATALOG);
            User writer = own.user("writer");
            User stranger = own.user("stranger");
            Grant writing = own.allow(writer, Privilege.TABLE_DROP, catalog);
            own.allow(stranger, Privilege.VIEW_DROP, catalog);
            User admin = own.root();
            // The changes above now seem to come from a node whose clock is ahead.
            own.clock().skip(Duration.ofSeconds(-20));

            JsonNode access = ask(admin, "access?kind=table&on=prod.sales.orders");
            assertThat(access.toString()).doesNotContain(stranger.name());
            assertThat(named(access.get("holders"), writer).at("/hindered/read-only"))
                    .map(JsonNode::asText)
                    .containsExactly("TABLE_DROP");
            assertThat(named(access.get("holders"), writer).findValuesAsText("grant"))
                    .containsExactly(writing.id().value());
            assertThat(access.get("shadowUntil").asText()).startsWith("2999");
        }
    }

    private static List<Integer> totals(JsonNode counts) {
        assertThat(counts.get("steps")).hasSizeBetween(1, 100);
        return Stream.of("allowed", "denied")
                .map(outcome -> counts.findValues(outcome).stream()
                        .mapToInt(JsonNode::asInt)
                        .sum())
                .toList();
    }

    private static JsonNode named(JsonNode holders, User user) {
        return holders.valueStream()
                .filter(holder -> holder.get("name").asText().equals(user.name()))
                .findFirst()
                .orElseThrow();
    }

    private static JsonNode ask(User caller, String question) {
        return caller.http().get(AuditApi.MOUNT + "/" + question).expect(200).json();
    }
}
