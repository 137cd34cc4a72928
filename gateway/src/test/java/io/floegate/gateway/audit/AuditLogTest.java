package io.floegate.gateway.audit;

import static io.floegate.eventlog.model.Privilege.AUDIT_READ;
import static io.floegate.eventlog.model.Privilege.CATALOG_MANAGE_ACCESS;
import static io.floegate.eventlog.model.Privilege.TABLE_READ_DATA;
import static io.floegate.eventlog.model.Privilege.TABLE_WRITE_DATA;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.event.AccessEvent.Granted;
import io.floegate.eventlog.event.AccessEvent.Revoked;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.StreamSupport;
import org.junit.jupiter.api.Test;

class AuditLogTest {
    private static final String COMMIT = Lake.commit(Lake.SET_PROPERTY);

    private final Rig rig = Rig.shared();
    private final User root = rig.root();
    private final ObjectPath sales = Lake.namespace(root.catalog(), "sales");
    private final ObjectPath orders = Lake.table(root.catalog(), sales, "orders");

    @Test
    void aTablesStoryIsToldOldestFirstWithEachCommitAsOneEntry() {
        User etl = rig.user("etl");
        Grant read = Grant.plain(etl.role(), rig.securable(orders), TABLE_READ_DATA);
        Grant write = Grant.plain(etl.role(), rig.securable(orders), TABLE_WRITE_DATA);
        rig.emit(new Granted(read), new Granted(write));
        Answer accepted = etl.catalog()
                .with("X-Floegate-Job", "nightly")
                .post(Lake.url(orders), COMMIT)
                .expect(200);
        etl.catalog()
                .post(
                        Lake.url(orders),
                        "{'requirements':[{'type':'assert-current-schema-id','current-schema-id':9}],'updates':[%s]}"
                                .formatted(Lake.SET_PROPERTY))
                .expect(409);
        rig.emit(new Revoked(write));
        etl.catalog().post(Lake.url(orders), COMMIT).expect(403);
        etl.catalog().get(Lake.url(orders)).expect(200);

        JsonNode events = log(root, "object=" + orders).get("events");

        assertThat(summaries(events))
                .containsExactly(
                        "create committed",
                        "identity committed",
                        "grant committed",
                        "commit committed",
                        "commit conflict",
                        "revoke committed",
                        "commit denied",
                        "read allowed");
        assertThat(events.get(2).get("privileges")).hasToString("[\"TABLE_READ_DATA\",\"TABLE_WRITE_DATA\"]");
        assertThat(events.get(5).get("summary").asText()).isEqualTo("TABLE_WRITE_DATA from " + etl.name() + "-role");
        JsonNode commit = events.get(3);
        assertThat(commit.get("summary").asText()).isEqualTo("set-properties");
        assertThat(commit.get("principal").asText()).isEqualTo(etl.name());
        assertThat(commit.get("job").asText()).isEqualTo("nightly");
        assertThat(commit.get("decision").asText()).isEqualTo(accepted.header("X-Floegate-Decision"));
        assertThat(commit.get("table-uuid")).isEqualTo(accepted.json().at("/metadata/table-uuid"));
        assertThat(commit.get("base-metadata-location")).isEqualTo(events.get(0).get("new-metadata-location"));
        assertThat(commit.get("new-metadata-location"))
                .isEqualTo(accepted.json().get("metadata-location"));
        assertThat(commit.get("policy-version").asText())
                .isEqualTo(rig.state().realm().policy().digest());

        assertThat(summaries(
                        log(root, "principal=" + etl.name() + "&outcome=denied").get("events")))
                .containsExactly("commit denied");
        String revoked = events.get(5).get("time").asText();
        assertThat(summaries(log(root, "object=" + sales + "&kind=commit&since=" + revoked)
                        .get("events")))
                .containsExactly("commit denied");
        assertThat(log(root, "object=" + sales + "&until=1h").get("events")).isEmpty();
        JsonNode newest = log(root, "object=" + orders + "&kind=commit&limit=2");
        assertThat(summaries(newest.get("events"))).containsExactly("commit conflict", "commit denied");
        assertThat(newest.get("truncated").asBoolean()).isTrue();
    }

    @Test
    void anAuditorSeesOnlyWhatTheyMayAuditEvenWithinATransaction() {
        ObjectPath pay = Lake.table(root.catalog(), sales, "pay");
        String change = "{'identifier':%s,'requirements':[],'updates':[" + Lake.SET_PROPERTY + "]}";
        root.catalog()
                .post(
                        "/transactions/commit",
                        "{'table-changes':[%s,%s]}"
                                .formatted(
                                        change.formatted(Lake.identifier(orders)),
                                        change.formatted(Lake.identifier(pay))))
                .expect(204);
        User auditor = rig.user("auditor");
        rig.allow(auditor, AUDIT_READ, sales);
        rig.deny(auditor, AUDIT_READ, pay);

        JsonNode events = log(auditor, "").get("events");

        assertThat(events.findValuesAsText("object")).containsOnly(sales.toString(), orders.toString());
        assertThat(summaries(events)).containsOnlyOnce("commit committed");
    }

    @Test
    void theRightToAuditFollowsATableAndNotItsName() {
        root.catalog().post(Lake.url(orders), COMMIT).expect(200);
        String firstUuid = Lake.uuidOf(root.catalog(), orders);
        ObjectPath archive = sales.child(Kind.TABLE, "archive");
        root.catalog().post("/tables/rename", Lake.rename(orders, archive)).expect(204);
        Lake.create(root.catalog(), orders);
        User ofArchive = rig.user("auditor");
        User ofNewOrders = rig.user("auditor");
        rig.allow(ofArchive, AUDIT_READ, archive);
        rig.allow(ofNewOrders, AUDIT_READ, orders);

        assertThat(summaries(log(ofArchive, "object=" + archive).get("events")))
                .containsSubsequence("create committed", "commit committed", "rename committed");
        JsonNode seen = log(ofNewOrders, "").get("events");
        assertThat(summaries(seen))
                .containsExactly("create committed", "identity committed", "grant committed", "audit allowed");
        assertThat(seen.toString()).doesNotContain(firstUuid);
    }

    @Test
    void aCallerWhoMayAuditNothingIsRefused() {
        User reader = rig.user("reader");
        rig.allow(reader, TABLE_READ_DATA, orders);

        assertThat(reader.http().get(AuditApi.MOUNT + "/log").expect(403).message())
                .contains("AUDIT_READ");
    }

    @Test
    void aWrongFilterIsNamed() {
        for (String filter :
                List.of("kind=comit", "outcome=ok", "since=yesterday", "limit=0", "object=a..b", "tabel=x")) {
            Answer refused = root.http().get(AuditApi.MOUNT + "/log?" + filter).expect(400);
            assertThat(refused.message()).contains("'" + filter.substring(0, filter.indexOf('=')) + "'");
        }
    }

    @Test
    void aCommitThatIsTooLargeToRecordDoesNotHappen() {
        String[] removals = IntStream.range(0, 1000)
                .mapToObj(i -> "{'action':'remove-snapshot-ref','ref-name':'%s%d'}".formatted("r".repeat(900), i))
                .toArray(String[]::new);

        Answer refused = root.catalog().post(Lake.url(orders), Lake.commit(removals));

        assertThat(refused.expect(413).message()).contains("too much to be recorded");
        assertThat(rig.tap().seen("POST .*/orders")).isEmpty();
    }

    @Test
    void aChangeOfAccessThatThePolicyAllowedButThatFailedIsRejected() {
        User admin = rig.user("admin");
        rig.allow(admin, CATALOG_MANAGE_ACCESS, sales);

        admin.http()
                .post(
                        "/api/floegate/v1/grants",
                        "{'privileges':['reader'],'on':'%s','to':'principal:ghost'}".formatted(sales))
                .expect(404);

        assertThat(summaries(log(root, "principal=" + admin.name() + "&kind=grant&object=" + sales)
                        .get("events")))
                .containsExactly("grant rejected");
    }

    private static JsonNode log(User caller, String query) {
        return caller.http().get(AuditApi.MOUNT + "/log?" + query).expect(200).json();
    }

    private static List<String> summaries(JsonNode events) {
        return StreamSupport.stream(events.spliterator(), false)
                .map(event ->
                        event.get("kind").asText() + " " + event.get("outcome").asText())
                .toList();
    }
}
