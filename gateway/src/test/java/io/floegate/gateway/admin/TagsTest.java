package io.floegate.gateway.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** A topic feeds users, which feeds mart. The analyst may read both, and each test has a restricted tag of its own. */
class TagsTest {
    private static Rig rig;

    private final User admin = rig.root();
    private final Cli root = Cli.as(admin);
    private final String pii = Rig.unique("PII").toUpperCase(Locale.ROOT);
    private final String email = pii + ".EMAIL";
    private final String topic = "kafka://broker:9092/" + Rig.unique("users");
    private final ObjectPath crm = Lake.namespace(admin.catalog(), "crm");
    private final ObjectPath reports = Lake.namespace(admin.catalog(), "reports");
    private final ObjectPath users = crm.child(Kind.TABLE, "users");
    private final ObjectPath mart = Lake.table(admin.catalog(), reports, "mart");
    private final User analyst = rig.user("analyst");
    private Table table;

    @BeforeAll
    static void start() {
        rig = Rig.withLastingTokens();
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    @BeforeEach
    void lay() {
        table = admin.iceberg()
                .createTable(
                        TableIdentifier.of(crm.name(), "users"),
                        new Schema(
                                Types.NestedField.optional(1, "id", Types.LongType.get()),
                                Types.NestedField.optional(2, "email", Types.StringType.get()),
                                Types.NestedField.optional(
                                        3,
                                        "address",
                                        Types.StructType.of(
                                                Types.NestedField.optional(4, "zip", Types.StringType.get())))));
        rig.allow(analyst, Privilege.TABLE_READ_DATA, crm);
        rig.allow(analyst, Privilege.TABLE_READ_DATA, reports);
        root.run("tag restrict %s", pii).json();
    }

    private void feed() {
        root.run("lineage add %s %s --column mail=email", topic, users).json();
        root.run("lineage add %s %s", users, mart).json();
        root.run("tag add %s %s --column mail", email, topic).json();
    }

    private Answer load(ObjectPath path) {
        return analyst.catalog().get(Lake.url(path));
    }

    private List<Integer> loads() {
        return List.of(load(users).status(), load(mart).status());
    }

    private static List<String> via(Cli.Result shown) {
        return shown.json()
                .at("/tags/0/via")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }

    @Test
    void aTopicsColumnClosesEveryCopyUntilItsTagIsRemoved() {
        assertThat(loads()).containsExactly(200, 200);
        feed();

        assertThat(loads()).containsExactly(403, 403);
        analyst.catalog().get(Lake.url(mart) + "/credentials").expect(403);
        analyst.catalog().post(Lake.url(mart) + "/plan", "{}").expect(403);
        assertThat(analyst.catalog()
                        .get(Lake.collection(mart))
                        .expect(200)
                        .json()
                        .findValuesAsText("name"))
                .containsExactly("mart");
        assertThat(via(root.run("tag show %s", mart)))
                .containsExactly(topic + " [mail]", users + " [email]", mart.toString());

        root.run("tag remove %s %s --column mail", email, topic).json();
        assertThat(loads()).containsExactly(200, 200);
    }

    @Test
    void theWayOfATagNamesNothingThatTheCallerCannotSee() {
        feed();
        User outsider = rig.user("outsider");
        rig.allow(outsider, Privilege.TABLE_READ_DATA, mart);

        assertThat(outsider.catalog().get(Lake.url(mart)).expect(403).message())
                .contains(email + " came by way of (hidden) > (hidden) > " + mart);
        assertThat(via(Cli.as(outsider).run("tag show %s", mart)))
                .containsExactly("(hidden)", "(hidden)", mart.toString());
        assertThat(Cli.as(outsider).run("lineage show %s", mart).json().findValuesAsText("source"))
                .containsExactly("(hidden)");
        assertThat(outsider.catalog().get(Lake.url(users)).expect(404).message())
                .doesNotContain(pii);
        assertThat(load(mart).message()).contains("(hidden) > " + users);
    }

    @Test
    void aColumnKeepsItsTagThroughARenameAndADrop() {
        root.run("tag clear %s --to principal:root", pii).json();
        root.run("tag add %s %s --column address.zip", pii, users).json();

        table.updateSchema().renameColumn("address", "home").commit();
        assertThat(root.run("tag show %s", users).json().at("/tags/0/column").asText())
                .isEqualTo("home.zip");
        table.updateSchema().deleteColumn("home").commit();
        load(users).expect(403);

        root.run("tag remove %s %s --column address.zip", pii, users).json();
        load(users).expect(200);
    }

    @Test
    void anEdgeOfAParentColumnCarriesTheTagsOfItsFieldsAndNoOthers() {
        root.run("lineage add %s %s --column address=id", users, mart).json();
        root.run("tag add %s %s --column email", pii, users).json();
        assertThat(loads()).containsExactly(403, 200);

        root.run("tag add %s %s --column address.zip", pii, users).json();
        assertThat(loads()).containsExactly(403, 403);
    }

    @Test
    void aBlockOrAnotherDirectionStopsATagButNotOneThatWasSetByHand() {
        feed();
        root.run("lineage change %s %s --block %s", users, mart, pii).json();
        assertThat(loads()).containsExactly(403, 200);
        root.run("lineage change %s %s --unblock %s", users, mart, pii).json();
        assertThat(loads()).containsExactly(403, 403);

        root.run("tag add %s %s", email, mart).json();
        root.run("lineage remove %s %s", topic, users).json();
        assertThat(loads()).containsExactly(200, 403);
        root.run("lineage change %s %s --propagation TWO_TO_ONE", users, mart).json();
        assertThat(loads()).containsExactly(403, 403);
    }

    @Test
    void aDroppedTableStillClosesItsCopiesButNotItsNamesake() {
        feed();
        admin.catalog().delete(Lake.url(users)).expect(204);
        Lake.create(admin.catalog(), users);
        assertThat(loads()).containsExactly(200, 403);

        root.run("lineage remove %s %s", users, mart).json();
        assertThat(loads()).containsExactly(200, 200);
    }

    @Test
    void aNamespacesTagReachesLaterTablesAndOnlyAManagerMovesOneOut() {
        root.run("lineage add %s %s", users, mart).json();
        root.run("tag add %s %s", pii, crm).json();
        assertThat(loads()).containsExactly(403, 403);
        load(Lake.table(rig.direct(), crm, "later")).expect(403);

        String rename = Lake.rename(users, reports.child(Kind.TABLE, "users"));
        rig.allow(analyst, Privilege.TABLE_FULL_METADATA, Lake.CATALOG);
        analyst.catalog().post("/tables/rename", rename).expect(403);
        admin.catalog().post("/tables/rename", rename).expect(204);
        load(mart).expect(200);
    }

    @Test
    void aTagFollowsARenameBehindTheGatewaysBackAndGoesToARegisteredCopy() {
        String metadata = admin.catalog()
                .get(Lake.url(users))
                .json()
                .get("metadata-location")
                .asText();
        root.run("tag add %s %s", pii, users).json();
        ObjectPath renamed = crm.child(Kind.TABLE, "renamed");

        rig.direct().post("/tables/rename", Lake.rename(users, renamed)).expect(204);
        rig.direct()
                .post(Lake.url(reports) + "/register", "{'name':'copy','metadata-location':'%s'}".formatted(metadata))
                .expect(200);

        load(renamed).expect(403);
        load(reports.child(Kind.TABLE, "copy")).expect(403);

        // The name's next holder has a tag of its own, which is not the renamed table's.
        load(Lake.create(admin.catalog(), users)).expect(403);
        root.run("tag remove %s %s", pii, users).json();
        load(users).expect(200);
        load(renamed).expect(403);
    }

    @Test
    void aClearanceEndsAndGrantsNothing() {
        feed();
        User stranger = rig.user("stranger");
        root.run("tag clear %s --to principal:%s", pii, stranger.name()).json();
        root.run("tag clear %s.PHONE --to principal:%s", pii, analyst.name()).json();
        stranger.catalog().get(Lake.url(users)).expect(404);
        assertThat(loads()).containsExactly(403, 403);

        root.run("tag clear %s --to principal:%s --for 1h", pii, analyst.name()).json();
        assertThat(loads()).containsExactly(200, 200);
        rig.clock().skip(Duration.ofHours(1));
        assertThat(loads()).containsExactly(403, 403);
    }

    @Test
    void aDryRunListsWhoWouldLoseWhatAndChangesNothing() {
        root.run("tag restrict %s --undo", pii).json();
        feed();
        root.run("tag clear %s --to principal:root", pii).json();
        Cli.as(analyst).run("token --on %s --as reader --job nightly", mart).json();

        assertThat(root.run("tag restrict %s --dry-run", pii)
                        .json()
                        .get("losses")
                        .valueStream()
                        .filter(loss -> List.of("root", analyst.name())
                                .contains(loss.get("principal").asText()))
                        .map(loss -> loss.get("job").asText("no job") + " "
                                + loss.get("on").asText()))
                .containsExactly("no job " + users, "no job " + mart, "nightly " + mart);
        assertThat(loads()).containsExactly(200, 200);
    }

    @Test
    void aWriterCanOnlyAddTagsDownstreamAndTheManagerOfACopyCannotFreeIt() {
        root.run("tag add %s %s", pii, users).json();
        Cli cli = Cli.as(analyst);
        assertThat(cli.run("lineage add %s %s", users, mart).err()).contains("TABLE_ADD_SNAPSHOT");
        rig.allow(analyst, Privilege.TABLE_WRITE_DATA, mart);
        assertThat(cli.run("lineage add %s %s --propagation BOTH", users, mart).err())
                .contains("TAG_MANAGE");
        cli.run("lineage add %s %s", users, mart).json();

        rig.allow(analyst, Privilege.TAG_MANAGE, mart);
        for (String command : List.of(
                "lineage remove %s %s".formatted(users, mart),
                "lineage change %s %s --propagation NONE".formatted(users, mart),
                "lineage add %s %s --block %s".formatted(users, mart, pii),
                "tag remove %s %s".formatted(pii, users),
                "tag add %s %s".formatted(pii, topic),
                "tag restrict %s --undo".formatted(pii),
                "tag clear %s --to principal:%s".formatted(pii, analyst.name()))) {
            assertThat(cli.run("%s", command).err()).as(command).contains("TAG_MANAGE");
        }
        assertThat(cli.run("tag remove %s %s", pii, mart).err()).contains("was not set by hand");
        assertThat(loads()).containsExactly(403, 403);
    }

    @Test
    void searchAndThePastKnowTags() {
        Instant start = rig.clock().instant();
        load(mart).expect(200);
        feed();
        load(mart).expect(403);
        Instant closed = rig.clock().instant();
        assertThat(root.run("search %s", pii).json().findValuesAsText("on"))
                .containsExactlyInAnyOrder(users.toString(), mart.toString());
        String touches = "audit log --tag %s --principal %s".formatted(pii, analyst.name());
        await().untilAsserted(() -> assertThat(root.run("%s", touches).json().findValuesAsText("outcome"))
                .containsExactly("allowed", "denied"));

        root.run("tag remove %s %s --column mail", email, topic).json();
        load(mart).expect(200);
        assertThat(root.run("%s", touches).json().findValuesAsText("outcome")).containsExactly("denied");
        assertThat(root.run("audit who-can TABLE_READ_DATA %s --at %s", mart, closed)
                        .json()
                        .findValuesAsText("name"))
                .doesNotContain(analyst.name());
        assertThat(root.run("audit who-can TABLE_READ_DATA %s", mart).json().findValuesAsText("name"))
                .contains(analyst.name());
        assertThat(root.run("audit replay --since %s", start).json().get("differences"))
                .isEmpty();
        assertThat(root.run("audit log --kind tag --since %s", start).json().findValuesAsText("summary"))
                .endsWith(
                        "set tag %s on %s [mail]".formatted(email, topic),
                        "removed tag %s on %s [mail]".formatted(email, topic));
    }

    @Test
    void aTableThatIsDroppedAndRegisteredElsewhereKeepsItsNamespacesTag() {
        String metadata = admin.catalog()
                .get(Lake.url(users))
                .json()
                .get("metadata-location")
                .asText();
        root.run("tag add %s %s", pii, crm).json();
        rig.allow(analyst, Privilege.TABLE_FULL_METADATA, Lake.CATALOG);
        analyst.catalog().delete(Lake.url(users)).expect(204);
        analyst.catalog()
                .post(Lake.url(reports) + "/register", "{'name':'back','metadata-location':'%s'}".formatted(metadata))
                .expect(200);
        assertThat(load(reports.child(Kind.TABLE, "back")).expect(403).message())
                .contains(pii);
    }

    @Test
    void liftingARestrictionTellsWhichOthersStillHold() {
        root.run("tag restrict %s", email).json();
        assertThat(root.run("tag restrict %s --undo", email).json().get("remaining"))
                .map(JsonNode::asText)
                .containsExactly(pii);
        assertThat(root.run("tag restrict %s --undo", pii).json().get("remaining"))
                .isEmpty();
    }

    @Test
    void anErrorDoesNotRepeatADatasetsPassword() {
        String dataset = "postgres://ann:MARKER@db/crm";
        assertThat(List.of(
                        root.run("tag remove %s %s", pii, dataset).err(),
                        root.run("lineage remove %s %s", dataset, users).err()))
                .allSatisfy(
                        error -> assertThat(error).contains("postgres://db/crm").doesNotContain("MARKER"));
    }
}
