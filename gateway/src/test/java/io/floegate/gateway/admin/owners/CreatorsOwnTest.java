package io.floegate.gateway.admin.owners;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.doctor.Checkup;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** With {@code creators-own}, whoever creates an object owns it, unless that would give them what was there before. */
class CreatorsOwnTest {
    private static Rig rig;

    private final Cli root = Cli.as(rig.root());
    private final ObjectPath sales = Lake.namespace(rig.root().catalog(), "sales");
    private final ObjectPath orders = sales.child(Kind.TABLE, "orders");
    private final User cleo = rig.user("cleo");

    @BeforeAll
    static void start() {
        rig = Rig.start(settings -> {
            Rig.placeOnS3(settings);
            var storage = new HashMap<>(Rig.storeThatIsDown());
            storage.put("type", "sign");
            settings.catalog().putAll(Map.of("creators-own", true, "storage", storage));
        });
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    @BeforeEach
    void mayOnlyCreate() {
        root.run("grant TABLE_CREATE,VIEW_CREATE,NAMESPACE_CREATE --on prod --to principal:%s", cleo.name())
                .json();
    }

    private List<String> ownerOf(ObjectPath path) {
        return root.run("owner show %s --kind %s", path, path.kind().label())
                .json()
                .get("owner")
                .valueStream()
                .map(JsonNode::asText)
                .toList();
    }

    @ParameterizedTest
    @EnumSource(names = {"NAMESPACE", "TABLE", "VIEW"})
    void theCreatorOwnsAndCanDropAndCreateAgain(Kind kind) {
        for (int round = 0; round < 2; round++) {
            ObjectPath made = Lake.create(cleo.catalog(), sales.child(kind, "made"));

            assertThat(ownerOf(made)).containsExactly("principal:" + cleo.name());
            cleo.catalog().get(Lake.url(made)).expect(200);
            cleo.catalog().delete(Lake.url(made)).expect(204);
        }
    }

    @Test
    void theReplyToACreateGivesAccessToTheFiles() {
        JsonNode made = cleo.catalog()
                .post(Lake.collection(orders), Lake.definition(orders))
                .expect(200)
                .json();

        assertThat(made.at("/config/s3.remote-signing-enabled").asText()).isEqualTo("true");
    }

    @Test
    void aJobsTableOutlivesTheJobAndDoesNotWidenItsToken() {
        String token = Cli.as(cleo)
                .run("token --on %s --as TABLE_CREATE --for 5m --job nightly", sales)
                .json()
                .get("access_token")
                .asText();
        Client job = rig.anonymous().bearing(token).under("/v1/prod");

        Lake.create(job, orders);
        job.delete(Lake.url(orders)).expect(403);
        Cli.as(cleo).run("stop --job nightly").json();
        cleo.catalog().delete(Lake.url(orders)).expect(204);
    }

    @Test
    void aTableOverAnothersFilesGetsNoOwner() {
        JsonNode old = rig.root()
                .catalog()
                .post(Lake.collection(orders), Lake.definition(orders))
                .expect(200)
                .json();
        rig.root().catalog().delete(Lake.url(orders)).expect(204);
        // Keys that are out keep other names away for a while.
        rig.clock().skip(Duration.ofMinutes(20));
        ObjectPath over = sales.child(Kind.TABLE, "over");

        cleo.catalog()
                .post(
                        Lake.collection(over),
                        "{'name':'over','schema':%s,'location':'%s'}"
                                .formatted(
                                        Lake.SCHEMA,
                                        old.at("/metadata/location").asText()))
                .expect(200);

        assertThat(ownerOf(over)).isEmpty();
        cleo.catalog().get(Lake.url(over)).expect(403);
    }

    @Test
    void aRegisteredTableGetsNoOwner() {
        String file = rig.root()
                .catalog()
                .post(Lake.collection(orders), Lake.definition(orders))
                .expect(200)
                .json()
                .get("metadata-location")
                .asText();
        rig.root().catalog().delete(Lake.url(orders) + "?purgeRequested=false").expect(204);

        rig.root()
                .catalog()
                .post(Lake.url(sales) + "/register", "{'name':'orders','metadata-location':'%s'}".formatted(file))
                .expect(200);

        assertThat(ownerOf(orders)).isEmpty();
    }

    @Test
    void aNamespaceAroundAnothersFilesGetsNoOwner() {
        rig.root()
                .catalog()
                .delete(Lake.url(Lake.create(rig.root().catalog(), orders)))
                .expect(204);
        rig.root().catalog().delete(Lake.url(sales)).expect(204);

        Lake.create(cleo.catalog(), sales);

        assertThat(ownerOf(sales)).isEmpty();
    }

    @Test
    void aNamespaceInWhichTheUpstreamListsSomethingGetsNoOwner() {
        rig.tap()
                .on(
                        "GET .*/namespaces/.*inner/tables.*",
                        request -> Answer.of(200, "{'identifiers':[{'namespace':['x'],'name':'pay'}]}"));
        ObjectPath inner = Lake.create(cleo.catalog(), sales.child(Kind.NAMESPACE, "inner"));
        rig.tap().reset();

        assertThat(ownerOf(inner)).isEmpty();
    }

    @Test
    void movingATableIntoOnesOwnNamespaceTakesTheRightToReadIt() {
        Lake.create(rig.root().catalog(), orders);
        rig.allow(cleo, Privilege.TABLE_DROP, orders);
        ObjectPath mine = Lake.namespace(cleo.catalog(), "mine");

        assertThat(cleo.catalog()
                        .post("/tables/rename", Lake.rename(orders, mine.child(Kind.TABLE, "orders")))
                        .expect(403)
                        .message())
                .contains("TABLE_READ_DATA");
    }

    @Test
    void aReadOnlyCatalogDoesNotHideAnOwnersDeny() {
        ObjectPath mine = Lake.namespace(cleo.catalog(), "mine");
        User sam = rig.user("sam");
        rig.deny(cleo, Privilege.TABLE_READ_DATA, mine);
        Client frozen = Client.to(
                        rig.addNode(catalog -> catalog.put("read-only", true)).url())
                .bearing(cleo.token());

        assertThat(frozen.put(
                                "/api/floegate/v1/owner",
                                "{'on':'%s','owner':'principal:%s'}".formatted(mine, sam.name()))
                        .expect(403)
                        .message())
                .contains("under a deny");
    }

    @Test
    void aNamespaceWhoseNameIsCutOffGetsNoOwner() {
        root.run("inherit off %s", sales).json();
        rig.direct().delete(Lake.url(sales)).expect(204);

        Lake.create(cleo.catalog(), sales);

        assertThat(ownerOf(sales)).isEmpty();
    }

    @Test
    void withoutLocationsCreatorsOwnNothingAndDoctorSaysWhy() {
        try (Rig open = Rig.start(settings -> settings.catalog().put("creators-own", true))) {
            User creator = open.user("creator");
            open.allow(creator, Privilege.NAMESPACE_CREATE, Lake.CATALOG);
            open.allow(creator, Privilege.TABLE_CREATE, Lake.CATALOG);
            ObjectPath pay =
                    Lake.table(open.root().catalog(), Lake.namespace(open.root().catalog(), "hr"), "pay");
            String place = open.root()
                    .catalog()
                    .get(Lake.url(pay))
                    .json()
                    .at("/metadata/location")
                    .asText();
            ObjectPath over = Lake.namespace(creator.catalog(), "mine").child(Kind.TABLE, "over");

            creator.catalog()
                    .post(
                            Lake.collection(over),
                            "{'name':'over','schema':%s,'location':'%s'}".formatted(Lake.SCHEMA, place))
                    .expect(200);

            creator.catalog().get(Lake.url(over)).expect(403);
            assertThat(Checkup.of(open).checks("warn")).contains("creators-own");
        }
    }
}
