package io.floegate.gateway.trino;

import static io.floegate.gateway.trino.Plugin.schema;
import static io.floegate.gateway.trino.Plugin.table;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.doctor.Checkup;
import io.floegate.gateway.harness.Lake;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What Trino's users may do, and how that is recorded. */
class TrinoOperationsTest extends TrinoRealm {
    @Test
    void aReaderMayQueryAWriterMayChangeAndAStrangerNothing() {
        List<String> reads =
                List.of("SelectFromColumns", "ShowColumns", "ShowCreateTable", "FilterTables", "FilterColumns");
        List<String> writes = List.of("InsertIntoTable", "DeleteFromTable", "UpdateTableColumns", "TruncateTable");
        List<String> alters = List.of(
                "AddColumn",
                "AlterColumn",
                "DropColumn",
                "RenameColumn",
                "SetColumnComment",
                "SetTableComment",
                "SetTableProperties");
        List<String> all = Stream.of(
                        reads,
                        writes,
                        alters,
                        List.of(
                                "DropTable",
                                "SetTableAuthorization",
                                "CreateMaterializedView",
                                "DropView",
                                "FromALaterTrino"))
                .flatMap(List::stream)
                .toList();

        assertThat(all.stream().filter(operation -> ana.may(operation, table(people))))
                .containsExactlyElementsOf(reads);
        assertThat(all.stream().filter(operation -> etl.may(operation, table(people))))
                .containsExactlyElementsOf(
                        Stream.concat(reads.stream(), writes.stream()).toList());
        root.run("grant TABLE_MANAGE_STRUCTURE --on %s --to principal:%s", people, etl.user())
                .json();
        assertThat(all.stream().filter(operation -> etl.may(operation, table(people))))
                .containsExactlyElementsOf(
                        Stream.of(reads, writes, alters).flatMap(List::stream).toList());
        assertThat(all).noneMatch(operation -> Plugin.of(rig, "stranger").may(operation, table(people)));
    }

    @Test
    void creatingDroppingAndRenamingTakeWhatTheCatalogApiTakes() {
        String fresh = table("lake", hr.name(), "fresh");
        String renaming = table(people) + ",'targetResource':" + fresh;
        root.run("grant TABLE_CREATE --on %s --to principal:%s", hr, ana.user()).json();

        assertThat(ana.may("CreateTable", fresh)).isTrue();
        assertThat(ana.may("CreateTable", table(people))).as("to replace it").isFalse();
        assertThat(ana.may(
                        "CreateTable",
                        table("lake", hr.name(), "fresh", "'properties':{'location':'s3://lake/people'}")))
                .isFalse();
        assertThat(List.of(
                        ana.may("CreateView", fresh),
                        ana.may("RenameTable", renaming),
                        ana.may("CreateSchema", schema("new")),
                        ana.may("DropSchema", schema(hr.name()))))
                .containsOnly(false);
        root.run("grant CATALOG_MANAGE_CONTENT --on prod --to principal:%s", ana.user())
                .json();
        assertThat(List.of(
                        ana.may("CreateView", fresh),
                        ana.may("RenameTable", renaming),
                        ana.may("CreateSchema", schema("new")),
                        ana.may("DropSchema", schema(hr.name())),
                        ana.may("DropTable", table(people))))
                .containsOnly(true);
        assertThat(ana.may("CreateTable", table("lake", "absent", "fresh"))).isFalse();
        assertThat(Stream.of("OPTIMIZE", "EXPIRE_SNAPSHOTS", "ADD_FILES")
                        .map(name -> ana.may(
                                "ExecuteTableProcedure",
                                table(people).replace("}}", "},'function':{'functionName':'%s'}}".formatted(name)))))
                .containsExactly(true, true, false);
    }

    @Test
    void aDenyOnMainStopsAnInsertAndNoWriteLooksLikeAnAttempt() {
        assertThat(etl.may("InsertIntoTable", table(people))).isTrue();
        root.run("deny writer --on %s --to principal:%s --ref main", people, etl.user())
                .json();
        assertThat(etl.may("InsertIntoTable", table(people))).isFalse();

        JsonNode entries = await().until(
                        () -> root.run("audit log --principal %s", etl.user())
                                .json()
                                .get("events"),
                        events -> events.size() == 2);
        assertThat(entries)
                .extracting(entry -> Stream.of("kind", "operation", "actor", "outcome")
                        .map(field -> entry.get(field).asText())
                        .collect(joining(" ")))
                .containsExactly("read trino.InsertIntoTable trino allowed", "read trino.InsertIntoTable trino denied");
        assertThat(rig.reads().stream()
                        .flatMap(event -> event.decided().stream())
                        .filter(decision -> decision.subject().name().equals(etl.user())))
                .allMatch(decision -> decision.action().writes());
    }

    @Test
    void aListKeepsWhatItsUserMaySeeAndIsOneDecision() {
        ObjectPath secret = Lake.table(admin.catalog(), hr, "secret");
        ObjectPath view = Lake.create(admin.catalog(), hr.child(Kind.VIEW, "summary"));
        root.run("grant reader --on %s --to principal:%s", view, ana.user()).json();

        assertThat(ana.keeps(
                        "FilterTables",
                        table(secret),
                        table(people),
                        table("lake", "information_schema", "tables"),
                        table("lake", hr.name(), "a;b"),
                        table(view)))
                .containsExactly(1, 2, 4);
        assertThat(ana.keeps("FilterSchemas", schema("elsewhere"), schema(hr.name()), schema("information_schema")))
                .containsExactly(1, 2);
        assertThat(ana.keeps(
                        "FilterCatalogs",
                        "{'catalog':{'name':'lake'}}",
                        "{'catalog':{'name':'mysql'}}",
                        "{'catalog':{'name':'system'}}"))
                .containsExactly(0, 2);
        assertThat(ana.keeps("FilterColumns", table(people, "'columns':['id','ssn']")))
                .containsExactly(0, 1);
        assertThat(ana.keeps("FilterColumns", table(secret, "'columns':['id']")))
                .isEmpty();
        assertThat(ana.keeps(
                        "FilterViewQueryOwnedBy",
                        "{'user':{'user':'other'}}",
                        "{'user':{'user':'%s'}}".formatted(ana.user())))
                .containsExactly(1);

        await().until(() -> root.run("audit log --principal %s", ana.user())
                        .json()
                        .get("events")
                        .size()
                == 6);
        assertThat(root.run("audit replay").json().get("differences")).isEmpty();
    }

    @Test
    void evenRootMayDoOnlyWhatIsHarmlessOutsideTheGatewaysCatalogs() {
        Plugin strict = Plugin.of(rig, "root");
        Plugin lax = strict.withKey(LAX_KEY);
        String changes = "{'function':{'catalogName':'lake','schemaName':'system','functionName':'table_changes'}}";

        assertThat(List.of(
                        strict.may("ExecuteQuery", null),
                        strict.may("SelectFromColumns", table("system", "jdbc", "tables")),
                        lax.may("InsertIntoTable", table("mysql", "a", "b"))))
                .containsOnly(true);
        assertThat(List.of(
                        strict.may("SelectFromColumns", table("mysql", "a", "b")),
                        lax.may("SelectFromColumns", table("system", "runtime", "tasks")),
                        lax.may("ImpersonateUser", "{'user':{'user':'ana'}}"),
                        lax.may("KillQueryOwnedBy", "{'user':{'user':'ana'}}"),
                        lax.may("WriteSystemInformation", null),
                        lax.may("DropCatalog", "{'catalog':{'name':'mysql'}}"),
                        lax.may("FromALaterTrino", table("mysql", "a", "b")),
                        lax.may("ExecuteFunction", changes),
                        lax.may("ExecuteProcedure", changes),
                        lax.may("DropTable", table("lake", "information_schema", "tables"))))
                .containsOnly(false);
    }

    @Test
    void aUserWithoutAPrincipalHoldsWhatTheirGroupsDoOnlyIfTheClusterAllowsItAndTheNameIsNobodys() {
        ObjectPath nested =
                Lake.table(admin.catalog(), Lake.create(admin.catalog(), hr.child(Kind.NAMESPACE, "eu")), "staff");
        root.run("grant reader --on %s --to group:corp/eu", hr).json();

        assertThat(Plugin.of(rig, "guest", "eu").withKey(LAX_KEY).may("SelectFromColumns", table(nested)))
                .isTrue();
        assertThat(Plugin.of(rig, "guest", "corp/eu").may("SelectFromColumns", table(people)))
                .isFalse();
        String member = rig.user("member").name();
        assertThat(Plugin.of(rig, member, "eu").may("SelectFromColumns", table(people)))
                .isFalse();
        assertThat(Plugin.of(rig, member, "corp/eu").may("SelectFromColumns", table(people)))
                .isTrue();
        assertThat(Plugin.of(rig, member, "corp/eu").may("SelectFromColumns", table(nested)))
                .isFalse();
        assertThat(List.of(member.toUpperCase(Locale.ROOT), member + " ", "Linked", "root", "trino"))
                .noneMatch(name -> Plugin.of(rig, name, "eu").withKey(LAX_KEY).may("SelectFromColumns", table(people)));
        String[] many = IntStream.range(0, 100)
                .mapToObj(group -> group + "x".repeat(500))
                .toArray(String[]::new);
        Plugin.of(rig, member, many)
                .ask("/allow", "SelectFromColumns", table(people))
                .expect(400);
    }

    @Test
    void rightsGoWithTheTableAndNotWithItsName() {
        ObjectPath moved = hr.child(Kind.TABLE, "moved");
        rig.direct().post("/tables/rename", Lake.rename(people, moved)).expect(204);
        Lake.create(rig.direct(), people);
        Lake.table(rig.direct(), hr, "Upper");

        assertThat(ana.may("SelectFromColumns", table(moved))).isTrue();
        assertThat(ana.may("SelectFromColumns", table(people))).isFalse();
        ObjectPath lowered = hr.child(Kind.TABLE, "upper");
        assertThat(etl.may("SelectFromColumns", table(lowered))).isFalse();
        assertThat(etl.filters(lowered)).containsExactly("FALSE");
        assertThat(etl.mask(lowered, "id", "bigint")).isEqualTo("NULL");
    }

    @Test
    void aSuspendedUserIsRefusedAtOnce() {
        root.run("stop --principal %s", ana.user()).json();

        assertThat(List.of(ana.may("ExecuteQuery", null), ana.may("SelectFromColumns", table(people))))
                .containsOnly(false);
    }

    @Test
    void aDeletedUserDoesNotComeBackAsAStranger() {
        root.run("grant reader --on %s --to group:corp/staff", hr).json();
        String dave = rig.user("dave").name();
        Plugin leaver = Plugin.of(rig, dave, "staff").withKey(LAX_KEY);
        assertThat(leaver.may("SelectFromColumns", table(people))).isTrue();

        root.run("principal disable %s", dave).json();
        assertThat(root.run("principal delete %s", dave).status()).isZero();

        assertThat(List.of(dave, dave.toUpperCase(Locale.ROOT)))
                .noneMatch(
                        name -> Plugin.of(rig, name, "staff").withKey(LAX_KEY).may("SelectFromColumns", table(people)));
        root.run("principal create %s", dave).json();
        assertThat(leaver.may("SelectFromColumns", table(people))).isTrue();
        assertThat(rig.state().principals().deletedNames()).doesNotContain(dave);
    }

    @Test
    void aUserDoesNotComeToOwnATableByRenamingIt() {
        ObjectPath mine = Lake.namespace(admin.catalog(), "mine");
        String toMine = table(people) + ",'targetResource':" + table(mine.child(Kind.TABLE, "people"));
        root.run("grant ddl --on %s --to principal:%s", hr, ana.user()).json();
        root.run("grant ddl --on %s --to principal:%s", mine, ana.user()).json();
        assertThat(ana.may("RenameTable", toMine)).isTrue();

        root.run("owner set %s --to principal:%s", mine, ana.user()).json();
        assertThat(ana.may("RenameTable", toMine)).isFalse();
        root.run("owner set %s --to principal:%s", hr, ana.user()).json();
        assertThat(ana.may("RenameTable", toMine)).isTrue();
    }

    @Test
    void doctorNamesTheSettingThatKeepsTrinoToATablesOwnFiles() {
        Checkup checkup = Checkup.of(rig);

        assertThat(checkup.checks("warn")).contains("trino-storage");
        assertThat(checkup.text()).contains("iceberg.rest-catalog.vended-credentials-enabled=true");
    }
}
