package io.floegate.gateway.admin;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.TestKafka;
import io.floegate.gateway.harness.User;
import io.floegate.gateway.sandbox.Sandbox;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class PromotionTest {
    private static Rig rig;
    private static Sandbox lab;

    private final User root = rig.root();
    private final ObjectPath sales = Lake.namespace(root.catalog(), "sales");
    private final TableIdentifier name = TableIdentifier.of(sales.name(), "orders");
    private final String source = "dev." + name;
    private final String target = "prod." + name;
    private final User developer = rig.user("developer");
    private final User release = rig.user("release");
    private Table dev;
    private Table prod;

    @BeforeAll
    static void start() {
        lab = Sandbox.start(TestKafka.newDirectory("lab"), 0);
        rig = Rig.start(settings -> {
            settings.catalog().put("environment", "prod");
            settings.catalogs()
                    .put(
                            "dev",
                            Map.of(
                                    "uri",
                                    lab.uri().toString(),
                                    "environment",
                                    "dev",
                                    "require-environment-header",
                                    "true"));
            settings.node().put("allow-mixed-environments", "true");
        });
    }

    @AfterAll
    static void stop() {
        rig.close();
        lab.close();
    }

    /** The two tables give their columns other ids. */
    @BeforeEach
    void makeTables() {
        RESTCatalog devCatalog = root.icebergWith(
                Map.of("token", root.token(), "warehouse", "dev", "header.X-Floegate-Environment", "dev"));
        devCatalog.createNamespace(name.namespace());
        var wanted = new Schema(
                Types.NestedField.optional(1, "at", Types.TimestampType.withZone()),
                Types.NestedField.optional(2, "id", Types.LongType.get()));
        dev = devCatalog
                .buildTable(name, wanted)
                .withPartitionSpec(PartitionSpec.builderFor(wanted).day("at").build())
                .withProperties(Map.of(
                        "commit.retry.num-retries",
                        "9",
                        "write.data.path",
                        "file:///dev/data",
                        "db.password",
                        "MARKER"))
                .create();
        dev.replaceSortOrder().desc(Expressions.bucket("id", 8)).commit();
        var old = new Schema(
                Types.NestedField.optional(1, "id", Types.IntegerType.get()),
                Types.NestedField.optional(2, "legacy", Types.StringType.get()));
        prod = root.iceberg()
                .buildTable(name, old)
                .withPartitionSpec(
                        PartitionSpec.builderFor(old).identity("legacy").build())
                .create();
        rig.allow(developer, Privilege.TABLE_READ_PROPERTIES, ObjectPath.ofCatalog("dev"));
        rig.allow(developer, Privilege.TABLE_READ_PROPERTIES, sales);
        Admin.of(root).grant("ddl", sales, Admin.direct(release)).expect(201);
    }

    private String approvedPlan(String to, String flags) {
        String id = Cli.as(developer)
                .run("promote plan %s %s%s", source, to, flags)
                .json()
                .get("id")
                .asText();
        Cli.as(root).run("approve %s", id).json();
        return id;
    }

    @Test
    void aColumnsTagFollowsAPromotion() {
        Cli.as(release).run("promote apply %s", approvedPlan(target, "")).json();
        Cli.as(root).run("tag add PII %s --column id", source).json();

        JsonNode tags = Cli.as(root).run("tag show %s", target).json().get("tags");
        assertThat(tags.findValuesAsText("column")).containsExactly("id");
        assertThat(tags.at("/0/via/0").asText()).isEqualTo(source + " [id]");
    }

    @Test
    void anApprovedPlanIsAppliedOnceUnderTheExecutorsOwnRights() {
        JsonNode plan =
                Cli.as(developer).run("promote plan %s %s", source, target).json();
        String id = plan.get("id").asText();
        assertThat(plan.get("changes").valueStream().map(JsonNode::asText))
                .containsExactly(
                        "+ column at: timestamptz",
                        "~ column id: int -> long",
                        "~ partitioning: [identity(legacy)] -> [day(at)]",
                        "~ sort order: [] -> [bucket[8](id) desc nulls last]",
                        "+ property commit.retry.num-retries: 9");
        assertThat(plan.get("left")).hasToString("[\"- column legacy\"]");

        assertThat(Cli.as(release).run("promote apply %s", id).err()).contains("awaits the approval");
        assertThat(Cli.as(developer).run("approve %s", id).err()).contains("someone other than its requester");
        Cli.as(root).run("approve %s", id).json();
        assertThat(Cli.as(developer).run("promote apply %s", id).err()).contains("TABLE_ADD_SCHEMA", "not granted");
        assertThat(Cli.as(rig.user("stranger")).run("promote apply %s", id).err())
                .contains("not found");
        UUID uuid = prod.uuid();
        String location = prod.location();
        assertThat(Cli.as(release)
                        .run("promote apply %s", id)
                        .json()
                        .get("status")
                        .asText())
                .isEqualTo("applied");

        prod.refresh();
        assertThat(List.of(prod.uuid(), prod.location())).containsExactly(uuid, location);
        assertThat(prod.schema().findField("id").fieldId()).isEqualTo(1);
        assertThat(prod.spec().fields().get(0).sourceId())
                .isEqualTo(prod.schema().findField("at").fieldId());
        assertThat(prod.properties()).doesNotContainKeys("write.data.path", "db.password");
        assertThat(Cli.as(release).run("promote apply %s", id).err()).contains("applied already");
        assertThat(Cli.as(developer)
                        .run("promote plan %s %s", source, target)
                        .json()
                        .has("id"))
                .isFalse();
        JsonNode recorded = Cli.as(root)
                .run("audit log --kind promotion --object %s", target)
                .json()
                .at("/events/0");
        assertThat(recorded.get("principal").asText()).isEqualTo(release.name());
        assertThat(recorded.get("source-uuid").asText()).isEqualTo(dev.uuid().toString());
    }

    @Test
    void aTableThatHasChangedSinceThePlanIsLeftAlone() {
        String id = approvedPlan(target, "");
        prod.updateProperties().set("comment", "mine").commit();

        assertThat(Cli.as(release).run("promote apply %s", id).err()).contains("has changed since");
        prod.refresh();
        assertThat(prod.schema().findField("at")).isNull();
    }

    @Test
    void columnsGoOnlyWithPruneAndAMissingTableIsCreated() {
        prod.updateSchema().addColumn("note", Types.StringType.get()).commit();
        Cli.as(release)
                .run("promote apply %s", approvedPlan(target, " --prune"))
                .json();
        Cli.as(release)
                .run("promote apply %s", approvedPlan(target + "_v2", ""))
                .json();

        prod.refresh();
        assertThat(prod.schema().findField("note")).isNull();
        assertThat(prod.schema().findField("legacy"))
                .as("an earlier partition spec needs it")
                .isNotNull();
        Table made = root.iceberg().loadTable(TableIdentifier.of(sales.name(), "orders_v2"));
        assertThat(made.schema().sameSchema(dev.schema())).isTrue();
        assertThat(made.uuid()).isNotEqualTo(dev.uuid());
        assertThat(made.location()).isNotEqualTo(dev.location());
    }

    @Test
    void aChangeThatIcebergForbidsIsRefusedAtThePlan() {
        dev.updateSchema().addColumn("legacy", Types.LongType.get()).commit();

        assertThat(Cli.as(developer).run("promote plan %s %s", source, target).err())
                .contains("legacy", "string -> long");
    }

    @Test
    void theSourceMayBeServedByAnotherGateway() {
        try (Rig other = Rig.start(settings ->
                settings.catalogs().put("dev", Map.of("uri", lab.uri().toString())))) {
            var env = new HashMap<>(Cli.as(developer).env());
            env.putAll(Map.of("FLOEGATE_SOURCE_CLIENT_ID", "root", "FLOEGATE_SOURCE_CLIENT_SECRET", Rig.ROOT_SECRET));

            JsonNode plan = new Cli(env)
                    .run("promote plan %s %s --source-url %s", source, target, other.url())
                    .json();
            assertThat(plan.get("sourceGateway").asText()).isEqualTo(other.url().toString());
            assertThat(plan.get("changes"))
                    .isEqualTo(Cli.as(developer)
                            .run("promote plan %s %s --dry-run", source, target)
                            .json()
                            .get("changes"));
            Cli.as(root).run("approve %s", plan.get("id").asText()).json();
            Cli.as(release).run("promote apply %s", plan.get("id").asText()).json();
        }
        prod.refresh();
        assertThat(prod.schema().findField("at")).isNotNull();
    }
}
