package io.floegate.gateway.admin;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import io.floegate.gateway.http.Reply;
import java.time.Instant;
import java.util.stream.Stream;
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

    @Test
    void aNamespaceThatIsMissingIsNotListedAsEmpty() {
        rig.allow(user, Privilege.TABLE_READ_DATA, sales);
        ObjectPath inner = Lake.create(root.catalog(), sales.child(Kind.NAMESPACE, "inner"));
        rig.emit(new AccessEvent.InheritanceSet(rig.securable(inner), false));

        Answer missing =
                user.http().get(API + "/children?on=" + sales + ".absent").expect(404);

        assertThat(missing.text())
                .isEqualTo(user.http()
                        .get(API + "/children?on=" + inner)
                        .expect(404)
                        .text()
                        .replace("inner", "absent"));
        assertThat(missing.header(Reply.DECISION_HEADER)).isNotBlank();
    }

    @Test
    void thePreviewOfATagIsTheSameWhateverHiddenTablesCarry() {
        rig.allow(user, Privilege.TAG_MANAGE, orders);
        Cli.as(root).run("lineage add %s %s", orders, closed).json();
        Cli.as(root).run("tag add THERE %s", closed).json();
        String tagging = "{'on':'%s','tag':'%s'}";

        assertThat(preview(user, "POST", API + "/tags", tagging.formatted(orders, "THERE"))
                        .toString())
                .doesNotContain("hidden")
                .isEqualTo(preview(user, "POST", API + "/tags", tagging.formatted(orders, "NEW"))
                        .toString()
                        .replace("NEW", "THERE"));
    }

    @Test
    void aRolesPreviewHasWhatItsClearanceOpensAndALongerClearanceShowsFromWhen() {
        String role = Rig.unique("cleared");
        String tag = Rig.unique("CLOSED");
        rig.allow(user, Privilege.TABLE_READ_DATA, orders);
        Stream.of(
                        "role create " + role,
                        "tag add %s %s".formatted(tag, orders),
                        "tag restrict " + tag,
                        "tag clear %s --to %s --for 1h".formatted(tag, role))
                .forEach(line -> Cli.as(root).run("%s", line).json());

        JsonNode joining = preview(
                root,
                "PUT",
                "/api/management/v1/principals/%s/principal-roles".formatted(user.name()),
                "{'principalRole':{'name':'%s'}}".formatted(role));
        assertThat(joining.get("readers").findValuesAsText("after")).containsExactly("everything");
        assertThat(joining.findValues("from")).isEmpty();

        Cli.as(root).run("role assign %s %s", role, user.name()).json();
        JsonNode lasting = preview(root, "POST", API + "/clearances", "{'tag':'%s','to':'%s'}".formatted(tag, role));
        assertThat(lasting.get("readers").findValuesAsText("after")).containsExactly("everything");
        assertThat(Instant.parse(lasting.findValue("from").asText()))
                .isAfter(rig.clock().instant().plusSeconds(3000));
    }

    @Test
    void anOwnerIsToldWhatTheyCanOnlyRejectAndFindsTheirEmptyNamespace() {
        ObjectPath empty = Lake.namespace(root.catalog(), "bare");
        Cli.as(root).run("owner set %s --to principal:%s", empty, user.name()).json();
        Cli asker = Cli.as(rig.user("asker"));
        Stream.of("reader", "TAG_MANAGE")
                .forEach(what -> asker.run("request %s --on %s --for 1h --reason please", what, empty)
                        .json());

        assertThat(get("/requests?standing=true").findValuesAsText("standing"))
                .containsExactly("answerable", "rejectable");
        assertThat(get("/search?text=" + empty.name()).findValuesAsText("on")).containsExactly(empty.toString());
    }

    @Test
    void thePreviewOfAClearanceCountsAGrantThatBeginsLater() {
        String tag = Rig.unique("CLOSED");
        Stream.of(
                        "tag add %s %s".formatted(tag, orders),
                        "tag restrict " + tag,
                        "grant reader --on %s --to principal:%s --from 2090-01-01T00:00:00Z"
                                .formatted(orders, user.name()))
                .forEach(line -> Cli.as(root).run("%s", line).json());

        JsonNode readers = preview(
                        root,
                        "POST",
                        API + "/clearances",
                        "{'tag':'%s','to':'principal:%s'}".formatted(tag, user.name()))
                .get("readers");

        assertThat(readers.findValuesAsText("after")).containsExactly("everything");
        assertThat(Instant.parse(readers.findValue("from").asText())).isEqualTo("2090-01-01T00:00:00Z");
    }

    @Test
    void aBodyThatAsksForADryRunIsPreviewedLikeAnyOther() {
        rig.allow(user, Privilege.TABLE_READ_DATA, orders);
        String tag = Rig.unique("CLOSED");
        Cli.as(root).run("tag add %s %s", tag, orders).json();

        assertThat(preview(root, "PUT", API + "/restrictions", "{'tag':'%s','dryRun':true}".formatted(tag))
                        .findValuesAsText("principal"))
                .contains(user.name());
        user.catalog().get(Lake.url(orders)).expect(200);
    }

    @Test
    void thePreviewOfDeletingAnActorHasTheJobTokensThatItMinted() {
        User engine = rig.user("engine");
        Cli.as(root)
                .run("grant PRINCIPAL_IMPERSONATE --on principal:%s --to principal:%s", user.name(), engine.name())
                .json();
        rig.anonymous()
                .form(
                        "/v1/oauth/tokens",
                        "grant_type",
                        "urn:ietf:params:oauth:grant-type:token-exchange",
                        "subject_token",
                        user.name(),
                        "subject_token_type",
                        "urn:floegate:token-type:principal",
                        "actor_token",
                        engine.token(),
                        "job",
                        "hourly")
                .expect(200);

        assertThat(preview(root, "DELETE", "/api/management/v1/principals/" + engine.name(), "{}")
                        .findValuesAsText("job"))
                .containsExactly("hourly");
    }

    private static JsonNode preview(User caller, String method, String path, String body) {
        return caller.http()
                .post(API + "/previews", "{'method':'%s','path':'%s','body':%s}".formatted(method, path, body))
                .expect(200)
                .json();
    }

    private JsonNode get(String path) {
        return user.http().get(API + path).expect(200).json();
    }
}
