package io.floegate.gateway.proxy;

import static io.floegate.eventlog.model.Privilege.CATALOG_MANAGE_CONTENT;
import static io.floegate.eventlog.model.Privilege.TABLE_READ_DATA;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.Location;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.contract.PolarisModel;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.Tap;
import io.floegate.gateway.harness.User;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Polaris's generic tables, in front of a model of Polaris and of a catalog that has none. */
class GenericTablesTest {
    private static final PolarisModel POLARIS = new PolarisModel();
    private static Rig rig;

    private final Client root = rig.root().catalog();
    private final ObjectPath lab = Lake.namespace(root, "lab");
    private final ObjectPath events = lab.child(Kind.TABLE, "events");
    private final String all = Lake.url(lab) + "/generic-tables";
    private final String place = "s3://lake/" + lab.name() + "/events";
    private final User user = rig.user("user");

    @BeforeAll
    static void start() {
        rig = Rig.start(settings -> {
            Rig.placeOnS3(settings);
            POLARIS.connect(settings);
        });
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    private static Client generic(User user) {
        return user.http().under("/api/catalog/polaris/v1/prod");
    }

    private Answer create(User caller, String name, String location) {
        return generic(caller)
                .post(all, "{'name':'%s','format':'delta','base-location':'%s'}".formatted(name, location));
    }

    @Test
    void theyAreCreatedListedLoadedAndDroppedUnderTheRightsOfTables() {
        create(user, "events", place).expect(404);
        create(rig.root(), "events", place).expect(200);
        create(rig.root(), "hidden", place + "2").expect(200);
        generic(user).get(all + "/events").expect(404);

        Cli.as(rig.root())
                .run("grant reader --on %s --to principal:%s", events, user.name())
                .json();

        assertThat(generic(user)
                        .get(all + "/events")
                        .expect(200)
                        .json()
                        .at("/table/base-location")
                        .asText())
                .isEqualTo(place);
        assertThat(generic(user).get(all).expect(200).json().findValuesAsText("name"))
                .containsExactly("events");
        generic(user).delete(all + "/events").expect(403);
        generic(rig.root()).delete(all + "/events").expect(204);
        create(rig.root(), "events", place).expect(200);
        generic(user).get(all + "/events").expect(404);
    }

    @Test
    void theProbeForAnIcebergTableThatComesFirstGets404AndEndsNoRight() {
        create(rig.root(), "events", place).expect(200);
        Lake.table(root, lab, "iceberg");
        rig.allow(user, TABLE_READ_DATA, events);
        long revision = rig.state().revision();

        user.catalog().get(Lake.url(events)).expect(404);
        user.catalog().head(Lake.url(events)).expect(404);
        root.delete(Lake.url(events)).expect(404);
        generic(rig.root()).delete(all + "/iceberg").expect(404);

        generic(user).get(all + "/events").expect(200);
        assertThat(rig.state().revision()).isEqualTo(revision);
    }

    @Test
    void theirLocationsAreGuardedBothWays() {
        rig.allow(user, CATALOG_MANAGE_CONTENT, lab);
        create(user, "events", place).expect(200);
        Lake.table(root, lab, "iceberg");
        String taken = "s3://lake/" + lab.name() + "/iceberg";

        create(user, "over", taken).expect(403);
        generic(user)
                .post(all, "{'name':'over','format':'csv','properties':{'path':'%s'}}".formatted(taken))
                .expect(403);
        user.catalog()
                .post(
                        Lake.url(lab) + "/tables",
                        "{'name':'t','schema':%s,'location':'%s'}".formatted(Lake.SCHEMA, place))
                .expect(403);
    }

    @Test
    void aSyncFindsThoseThatWereMadeBehindTheGatewaysBack() {
        POLARIS.answer(new Tap.Seen(
                        "POST",
                        PolarisModel.OWN + all,
                        rig.tap().seen("POST .*/namespaces").get(0).headers(),
                        Answer.of(0, "{'name':'events','format':'csv','base-location':'%s'}".formatted(place))
                                .text()))
                .expect(200);

        Cli.as(rig.root()).run("catalog sync prod").json();

        assertThat(rig.state().places().holding(new Location(place))).hasSize(1);
    }

    @Test
    void onlyARefusalThatNamesTheGatewaysLoginLosesItsMessage() {
        ObjectPath table = Lake.table(root, lab, "t");
        rig.allow(user, CATALOG_MANAGE_CONTENT, Lake.CATALOG);
        rig.tap().on("POST .*/" + lab.name() + "/tables/t", request -> PolarisModel.privilegeRefusal("UPDATE_TABLE"));

        assertThat(user.catalog()
                        .delete(Lake.url(table) + "?purgeRequested=true")
                        .expect(403)
                        .message())
                .contains("DROP_WITH_PURGE_ENABLED");
        assertThat(root.post(Lake.url(table), Lake.commit(Lake.SET_PROPERTY))
                        .expect(403)
                        .message())
                .contains("the gateway's own login")
                .doesNotContain("MARKER");
    }

    @Test
    void anotherUpstreamLooksLikeAPolarisWithoutAny() {
        Rig plain = Rig.shared();
        ObjectPath namespace = Lake.namespace(plain.root().catalog(), "lab");
        Lake.table(plain.root().catalog(), namespace, "t");
        String none = Lake.url(namespace) + "/generic-tables";
        Client caller = plain.root().http().under("/polaris/v1/prod");

        assertThat(plain.root().http().get("/v1/config").json().get("endpoints"))
                .extracting(JsonNode::asText)
                .contains("GET polaris/v1/{prefix}/namespaces/{namespace}/generic-tables/{generic-table}");
        assertThat(caller.get(none).expect(200).json().get("identifiers")).isEmpty();
        assertThat(caller.get("/namespaces/missing/generic-tables").expect(404).text())
                .contains("NoSuchNamespaceException");
        assertThat(List.of(caller.get(none + "/t"), caller.get(none + "/missing"), caller.delete(none + "/t")))
                .allSatisfy(answer -> assertThat(answer.expect(404).text()).contains("NoSuchTableException"));
        assertThat(caller.post(none, "{'name':'g','format':'csv'}").expect(406).message())
                .contains("no generic tables");
        assertThat(plain.tap().seen(".*generic.*")).isEmpty();
    }
}
