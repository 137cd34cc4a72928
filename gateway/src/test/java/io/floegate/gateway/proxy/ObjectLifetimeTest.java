package io.floegate.gateway.proxy;

import static io.floegate.eventlog.model.Privilege.CATALOG_MANAGE_ACCESS;
import static io.floegate.eventlog.model.Privilege.TABLE_DROP;
import static io.floegate.eventlog.model.Privilege.TABLE_FULL_METADATA;
import static io.floegate.eventlog.model.Privilege.TABLE_READ_DATA;
import static io.floegate.eventlog.model.Privilege.TABLE_READ_PROPERTIES;
import static io.floegate.eventlog.model.Privilege.TABLE_WRITE_DATA;
import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.Tap;
import io.floegate.gateway.harness.TestKafka;
import io.floegate.gateway.harness.User;
import java.util.Locale;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The name is not the object: rights follow a table through renames, and end with it. */
class ObjectLifetimeTest {
    private final Rig rig = Rig.shared();
    private final Client root = rig.root().catalog();
    private final ObjectPath sales = Lake.namespace(root, "sales");
    private final ObjectPath orders = Lake.table(root, sales, "orders");
    private final ObjectPath moved = sales.child(Kind.TABLE, "moved");

    /** Bob has a grant on the table alone. Carol may read its namespace, but has a deny on the table. */
    private final User bob = rig.user("bob");

    private final User carol = rig.user("carol");

    enum Way {
        THROUGH_THE_GATEWAY,
        BEHIND_ITS_BACK,
        WITH_THE_ANSWER_LOST
    }

    @BeforeEach
    void grantAndDeny() {
        rig.allow(bob, TABLE_WRITE_DATA, orders);
        rig.allow(carol, TABLE_READ_DATA, sales);
        rig.deny(carol, TABLE_READ_PROPERTIES, orders);
    }

    /** To the log, an answer that is lost is the same as a crash after the upstream's 204. */
    private void change(Way way, String method, String path, String body) {
        if (way == Way.WITH_THE_ANSWER_LOST) {
            rig.tap().on(method + " .*", request -> {
                rig.tap().pass(request).expect(204);
                return null;
            });
        }
        (way == Way.BEHIND_ITS_BACK ? rig.direct() : root)
                .send(method, path, body)
                .expect(way == Way.WITH_THE_ANSWER_LOST ? 502 : 204);
        rig.tap().reset();
    }

    private Client creator(Way way) {
        return way == Way.BEHIND_ITS_BACK ? rig.direct() : root;
    }

    private void assertRightsAreOn(ObjectPath table) {
        bob.catalog().get(Lake.url(table)).expect(200);
        carol.catalog().get(Lake.url(table)).expect(403);
    }

    private void assertNoRightsAreOn(ObjectPath table) {
        bob.catalog().post(Lake.url(table), Lake.commit(Lake.SET_PROPERTY)).expect(404);
        bob.catalog().get(Lake.url(table)).expect(404);
        carol.catalog().get(Lake.url(table)).expect(200);
    }

    private String registration(String name) {
        return "{'name':'%s','metadata-location':'%s'}"
                .formatted(
                        name,
                        root.get(Lake.url(orders))
                                .json()
                                .get("metadata-location")
                                .asText());
    }

    @ParameterizedTest
    @EnumSource
    void aTableMadeAgainUnderTheSameNameHasNoneOfTheOldRights(Way way) {
        change(way, "DELETE", Lake.url(orders), null);
        Lake.create(creator(way), orders);

        assertNoRightsAreOn(orders);
    }

    @ParameterizedTest
    @EnumSource
    void rightsFollowARenameAndLeaveTheOldName(Way way) {
        change(way, "POST", "/tables/rename", Lake.rename(orders, moved));
        Lake.create(creator(way), orders);

        assertRightsAreOn(moved);
        assertNoRightsAreOn(orders);
    }

    @Test
    void aDenyHoldsOnTheVeryFirstLoadAfterARenameBehindTheGatewaysBack() {
        change(Way.BEHIND_ITS_BACK, "POST", "/tables/rename", Lake.rename(orders, moved));

        assertThat(carol.catalog().get(Lake.url(moved)).expect(403).text()).doesNotContain("table-uuid");
    }

    @ParameterizedTest
    @ValueSource(strings = {"GET ", "HEAD ", "POST /plan"})
    void noRouteServesASwappedTableUnderTheOldGrant(String request) {
        change(Way.BEHIND_ITS_BACK, "DELETE", Lake.url(orders), null);
        Lake.create(rig.direct(), orders);
        String[] parts = request.split(" ", -1);

        bob.catalog()
                .send(parts[0], Lake.url(orders) + parts[1], parts[0].equals("POST") ? "{}" : null)
                .expect(404);
    }

    @Test
    void theUpstreamItselfRefusesACommitWhenTheTableIsSwappedAtTheLastMoment() {
        rig.tap().on("POST .*/orders", request -> {
            rig.direct().delete(Lake.url(orders)).expect(204);
            Lake.create(rig.direct(), orders);
            return rig.tap().pass(request);
        });

        bob.catalog().post(Lake.url(orders), Lake.commit(Lake.SET_PROPERTY)).expect(409);

        assertThat(rig.direct().get(Lake.url(orders)).text()).doesNotContain("someone");
    }

    @ParameterizedTest
    @EnumSource(names = {"THROUGH_THE_GATEWAY", "BEHIND_ITS_BACK"})
    void aRegisteredCopyGainsNoGrantAndKeepsTheDenies(Way way) {
        creator(way).post(Lake.url(sales) + "/register", registration("moved")).expect(200);

        carol.catalog().get(Lake.url(moved)).expect(403);
        bob.catalog().get(Lake.url(moved)).expect(404);
        assertRightsAreOn(orders);
    }

    @Test
    void droppingAndRegisteringAgainShedsTheGrantsButNotTheDenies() {
        String registration = registration("orders");
        root.delete(Lake.url(orders)).expect(204);
        root.post(Lake.url(sales) + "/register", registration).expect(200);

        bob.catalog().get(Lake.url(orders)).expect(404);
        carol.catalog().get(Lake.url(orders)).expect(403);
    }

    @Test
    void aStagedCreateThatCarriesTheUuidOfAVanishedTableMovesNoGrant() {
        String uuid = Lake.uuidOf(root, orders);
        change(Way.BEHIND_ITS_BACK, "DELETE", Lake.url(orders), null);
        root.head(Lake.url(orders)).expect(404);
        String updates =
                ("{'action':'assign-uuid','uuid':'%s'},{'action':'add-schema','schema':%s},{'action':'set-current-schema','schema-id':-1},"
                                + "{'action':'add-spec','spec':{'spec-id':0,'fields':[]}},{'action':'set-default-spec','spec-id':-1},"
                                + "{'action':'add-sort-order','sort-order':{'order-id':0,'fields':[]}},{'action':'set-default-sort-order','sort-order-id':-1},"
                                + "{'action':'set-location','location':'%s'}")
                        .formatted(
                                uuid,
                                Lake.SCHEMA,
                                TestKafka.newDirectory("table").toUri());

        root.post(Lake.url(moved), "{'requirements':[{'type':'assert-create'}],'updates':[" + updates + "]}")
                .expect(200);

        assertThat(rig.tap().seen("POST .*/moved").get(0).json().get("requirements"))
                .hasSize(1);
        bob.catalog().get(Lake.url(moved)).expect(404);
        carol.catalog().get(Lake.url(moved)).expect(403);
    }

    @Test
    void aCreateThatTheUpstreamAnswersFromItsIdempotencyStoreLeavesTheRightsAlone() {
        Answer stored = rig.direct().get(Lake.url(orders));
        rig.tap().on("POST .*/tables", request -> stored);

        root.post(Lake.collection(orders), Lake.definition(orders)).expect(200);

        assertRightsAreOn(orders);
    }

    @Test
    void assignUuidMayNotChangeAUuid() {
        rig.tap().forget();

        Answer answer = bob.catalog()
                .post(Lake.url(orders), Lake.commit("{'action':'assign-uuid','uuid':'" + UUID.randomUUID() + "'}"))
                .expect(400);

        assertThat(answer.message()).contains("assign-uuid");
        assertThat(rig.tap().seen("POST .*")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void movingOutFromUnderADenyOrACutOffNeedsTheRightToManageAccessThere(boolean cutOff) {
        ObjectPath open = Lake.namespace(root, "open");
        User mover = rig.user("mover");
        rig.allow(mover, TABLE_FULL_METADATA, sales);
        rig.allow(mover, TABLE_FULL_METADATA, open);
        if (cutOff) {
            rig.emit(new AccessEvent.InheritanceSet(rig.securable(sales), false));
        } else {
            rig.deny(bob, TABLE_DROP, sales);
        }
        String out = Lake.rename(moved, open.child(Kind.TABLE, "moved"));

        mover.catalog().post("/tables/rename", Lake.rename(orders, moved)).expect(204);
        assertThat(mover.catalog().post("/tables/rename", out).expect(403).message())
                .contains("CATALOG_MANAGE_ACCESS");

        rig.allow(mover, CATALOG_MANAGE_ACCESS, sales);
        mover.catalog().post("/tables/rename", out).expect(204);
    }

    @ParameterizedTest
    @EnumSource(names = {"THROUGH_THE_GATEWAY", "BEHIND_ITS_BACK"})
    void aNamespacesGrantsEndWithIt(Way way) {
        root.delete(Lake.url(orders)).expect(204);
        change(way, "DELETE", Lake.url(sales), null);
        Lake.create(root, sales);

        carol.catalog().get(Lake.url(Lake.table(root, sales, "fresh"))).expect(404);
    }

    @Test
    void aTableWithADenyCannotBeCarriedToWhereTheMoverCouldLiftIt() {
        ObjectPath own = Lake.namespace(root, "own");
        User mover = rig.user("mover");
        rig.allow(mover, TABLE_FULL_METADATA, sales);
        rig.allow(mover, TABLE_FULL_METADATA, own);
        rig.allow(mover, CATALOG_MANAGE_ACCESS, own);
        String home = Lake.rename(orders, own.child(Kind.TABLE, "orders"));

        assertThat(mover.catalog().post("/tables/rename", home).expect(403).message())
                .contains("CATALOG_MANAGE_ACCESS on " + orders);

        rig.allow(mover, CATALOG_MANAGE_ACCESS, orders);
        mover.catalog().post("/tables/rename", home).expect(204);
    }

    @Test
    void anUpstreamThatIgnoresCaseOffersNoWayAroundADeny() {
        rig.tap()
                .on(
                        "GET .*",
                        request -> rig.tap()
                                .pass(new Tap.Seen(
                                        "GET", request.target().toLowerCase(Locale.ROOT), request.headers(), "")));
        User dave = rig.user("dave");
        rig.allow(dave, TABLE_READ_DATA, Lake.CATALOG);
        rig.deny(dave, TABLE_READ_PROPERTIES, sales);

        dave.catalog()
                .get("/namespaces/" + sales.name().toUpperCase(Locale.ROOT) + "/tables/orders")
                .expect(403);
        carol.catalog().get(Lake.url(sales) + "/tables/ORDERS").expect(403);
        assertRightsAreOn(orders);
    }
}
