package io.floegate.gateway.admin;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Looking around shows no more than the caller's rights do, and a preview changes nothing. */
class BrowseTest {
    private static final String API = "/api/floegate/v1";

    private final Rig rig = Rig.shared();
    private final User root = rig.root();
    private final User user = rig.user("visitor");
    private final ObjectPath sales = Lake.namespace(root.catalog(), "sales");
    private final ObjectPath orders = Lake.table(root.catalog(), sales, "orders");
    private final ObjectPath closed = Lake.table(root.catalog(), sales, "closed");

    @Test
    void aHiddenTableGetsTheReplyOfAMissingOneAndIsNotListed() {
        rig.allow(user, Privilege.TABLE_READ_DATA, sales);
        rig.emit(new AccessEvent.InheritanceSet(rig.securable(closed), false));

        assertThat(get("/object?on=" + closed).toString().replace("closed", "absent"))
                .isEqualTo(get("/object?on=" + sales + ".absent").toString());
        assertThat(get("/children?on=" + sales).findValuesAsText("name")).containsExactly("orders");
    }

    @Test
    void whoeverSeesOnlyTheNamespaceIsNotToldOfItsTables() {
        rig.allow(user, Privilege.NAMESPACE_READ_PROPERTIES, sales);

        assertThat(get("/children?on=" + sales).get("children")).isEmpty();
    }

    @Test
    void columnsTakeALoadAndAnothersRightsAnAuditor() {
        rig.allow(user, Privilege.TABLE_LIST, orders);

        assertThat(get("/object?on=" + orders).has("columns")).isFalse();
        user.http().get(API + "/object?as=root&on=" + orders).expect(403);
    }

    @Test
    void ownRightsLeaveOutADenyOnWhatIsHiddenAndEveryReason() {
        rig.deny(user, Privilege.TABLE_READ_DATA, closed);
        Cli.as(root)
                .run("grant reader --on %s --to principal:%s --reason confidential", orders, user.name())
                .json();

        assertThat(get("/rights").toString())
                .contains(orders.toString(), "reader")
                .doesNotContain("closed", "confidential");
    }

    @Test
    void aPreviewChangesNothingAndIsRefusedAsTheChangeWouldBe() {
        String handOver = "{'method':'PUT','path':'%s/owner','body':{'on':'%s','owner':'principal:%s'}}"
                .formatted(API, orders, user.name());

        assertThat(root.http()
                        .post(API + "/previews", handOver)
                        .expect(200)
                        .json()
                        .findValuesAsText("principal"))
                .containsExactly(user.name());

        user.http().post(API + "/previews", handOver).expect(404);
        user.catalog().get(Lake.url(orders)).expect(404);
    }

    @ParameterizedTest
    @ValueSource(strings = {"/namespaces", "/promotions/1/application", "/syncs", "/sign-outs", "/previews", "/reload"})
    void aCallThatActsBesideTheLogHasNoPreview(String path) {
        assertThat(root.http()
                        .post(API + "/previews", "{'method':'POST','path':'%s'}".formatted(API + path))
                        .status())
                .isIn(400, 404);
    }

    @Test
    void thePreviewOfATagNamesNoReaderToWhoeverMayNotAudit() {
        rig.allow(user, Privilege.TAG_MANAGE, orders);

        JsonNode effect = user.http()
                .post(
                        API + "/previews",
                        "{'method':'POST','path':'%s/tags','body':{'on':'%s','tag':'SEEN'}}".formatted(API, orders))
                .expect(200)
                .json();

        assertThat(effect.get("partial").asBoolean()).isTrue();
        assertThat(effect.toString()).contains("SEEN").doesNotContain("root");
    }

    private JsonNode get(String path) {
        return user.http().get(API + path).expect(200).json();
    }
}
