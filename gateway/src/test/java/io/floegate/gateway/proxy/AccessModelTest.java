package io.floegate.gateway.proxy;

import static io.floegate.eventlog.model.Privilege.CATALOG_MANAGE_CONTENT;
import static io.floegate.eventlog.model.Privilege.NAMESPACE_CREATE;
import static io.floegate.eventlog.model.Privilege.TABLE_CREATE;
import static io.floegate.eventlog.model.Privilege.TABLE_LIST;
import static io.floegate.eventlog.model.Privilege.TABLE_READ_DATA;
import static io.floegate.eventlog.model.Privilege.TABLE_READ_PROPERTIES;
import static io.floegate.eventlog.model.Privilege.TABLE_SET_PROPERTIES;
import static io.floegate.eventlog.model.Privilege.TABLE_WRITE_DATA;
import static io.floegate.eventlog.model.Privilege.VIEW_READ_PROPERTIES;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.ActivityEvent;
import io.floegate.eventlog.model.Effect;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import io.floegate.gateway.http.Reply;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the model adds to plain grants: denies, time, refs, cut-offs and hiding. */
class AccessModelTest {
    private final Rig rig = Rig.shared();
    private final Client root = rig.root().catalog();
    private final ObjectPath sales = Lake.namespace(root, "sales");
    private final ObjectPath orders = Lake.table(root, sales, "orders");
    private final User user = rig.user("alice");
    private final Client alice = user.catalog();

    private Grant limited(Privilege privilege, Effect effect, Instant notBefore, Instant expiresAt, String... refs) {
        return rig.grant(new Grant(
                Id.random(),
                user.role(),
                rig.securable(orders),
                privilege,
                effect,
                notBefore,
                expiresAt,
                List.of(refs),
                null));
    }

    private static String withoutNames(Answer answer, ObjectPath path) {
        return answer.text().replace(path.name(), "NAME").replaceAll("decision \\w+", "decision");
    }

    @Test
    void denyingAChangeLeavesReadingAlone() {
        rig.allow(user, CATALOG_MANAGE_CONTENT, Lake.CATALOG);
        rig.deny(user, TABLE_WRITE_DATA, sales);

        alice.get(Lake.url(orders)).expect(200);
        assertThat(alice.post(Lake.url(orders), Lake.commit(Lake.SET_PROPERTY))
                        .expect(403)
                        .message())
                .contains("TABLE_SET_PROPERTIES on " + orders + " is denied", "decision");
    }

    @Test
    void denyingAReadRefusesWhatWouldRevealTheSame() {
        rig.allow(user, CATALOG_MANAGE_CONTENT, Lake.CATALOG);
        rig.deny(user, TABLE_READ_PROPERTIES, orders);

        alice.get(Lake.url(orders)).expect(403);
        alice.post(Lake.url(orders), Lake.commit(Lake.SET_PROPERTY)).expect(403);
        alice.post(Lake.url(orders) + "/unregister", null).expect(403);
    }

    @Test
    void aHiddenTableLooksJustLikeAMissingOne() {
        rig.allow(user, TABLE_READ_DATA, sales);
        rig.deny(user, TABLE_LIST, orders);
        ObjectPath missing = sales.child(Kind.TABLE, "nothing");

        Answer hidden = alice.get(Lake.url(orders)).expect(404);
        Answer absent = alice.get(Lake.url(missing)).expect(404);

        assertThat(withoutNames(hidden, orders))
                .isEqualTo(withoutNames(absent, missing))
                .contains("decision");
        assertThat(hidden.headers().keySet()).isEqualTo(absent.headers().keySet());
        assertThat(alice.get(Lake.collection(orders)).expect(200).json().get("identifiers"))
                .isEmpty();
    }

    @Test
    void aHiddenTableLooksMissingInARenameATransactionAndAReportToo() {
        ObjectPath secret = Lake.table(root, sales, "secret");
        ObjectPath elsewhere = Lake.namespace(root, "hr").child(Kind.TABLE, "pay");
        rig.allow(user, TABLE_READ_DATA, sales);
        rig.deny(user, TABLE_LIST, secret);
        String change = "{'identifier':%s,'requirements':[],'updates':[" + Lake.SET_PROPERTY + "]}";

        for (ObjectPath table : List.of(secret, sales.child(Kind.TABLE, "nothing"))) {
            String changes = change.formatted(Lake.identifier(orders)) + "," + change.formatted(Lake.identifier(table));
            assertThat(List.of(
                            alice.post("/tables/rename", Lake.rename(table, elsewhere)),
                            alice.post("/transactions/commit", "{'table-changes':[" + changes + "]}"),
                            alice.post(Lake.url(table) + "/metrics", "{'report-type':'scan-report'}")))
                    .allSatisfy(answer -> assertThat(answer.expect(404).message())
                            .startsWith("Table does not exist: " + sales.name() + "." + table.name()));
        }
    }

    @Test
    void aGrantHoldsOnlyInsideItsWindow() {
        Instant now = Instant.now();
        rig.allow(user, TABLE_LIST, orders);
        limited(TABLE_READ_DATA, Effect.ALLOW, null, now.minusSeconds(1));
        assertThat(alice.get(Lake.url(orders)).expect(403).message()).contains("has expired");
        limited(TABLE_READ_DATA, Effect.ALLOW, now.plusSeconds(3600), null);
        assertThat(alice.get(Lake.url(orders)).expect(403).message()).contains("has not begun");
        limited(TABLE_READ_DATA, Effect.ALLOW, now, now.plusSeconds(3600));
        alice.get(Lake.url(orders)).expect(200);
    }

    @Test
    void aJobMayWriteItsBranchesButNotMain() {
        limited(TABLE_WRITE_DATA, Effect.ALLOW, null, null, "audit_*");

        alice.get(Lake.url(orders)).expect(200);
        alice.post(Lake.url(orders), Lake.commit(Lake.addSnapshot(1), Lake.setRef("audit_1", 1)))
                .expect(200);
        assertThat(alice.post(Lake.url(orders), Lake.commit(Lake.setRef("audit_2", 1), Lake.setRef("main", 1)))
                        .expect(403)
                        .message())
                .contains("'main'");
        alice.post(Lake.url(orders), Lake.commit("{'action':'remove-snapshots','snapshot-ids':[1]}"))
                .expect(403);
        alice.post(Lake.url(orders), Lake.commit(Lake.SET_PROPERTY)).expect(403);
    }

    @Test
    void aCutOffStopsInheritedAllowsButNotThoseMadeInside() {
        rig.allow(user, TABLE_READ_DATA, Lake.CATALOG);
        rig.emit(new AccessEvent.InheritanceSet(rig.securable(sales), false));

        alice.get(Lake.url(orders)).expect(404);
        assertThat(alice.get("/namespaces").expect(200).text()).doesNotContain(sales.name() + '"');

        rig.allow(user, TABLE_READ_DATA, sales);
        alice.get(Lake.url(orders)).expect(200);
        rig.deny(user, TABLE_READ_PROPERTIES, Lake.CATALOG);
        alice.get(Lake.url(orders)).expect(403);
    }

    @Test
    void aGrantOnATableRevealsJustTheWayToIt() {
        ObjectPath inner = Lake.create(root, sales.child(Kind.NAMESPACE, "inner"));
        Lake.create(root, sales.child(Kind.NAMESPACE, "other"));
        rig.allow(user, TABLE_READ_DATA, Lake.table(root, inner, "deep"));

        assertThat(alice.get("/namespaces").json().get("namespaces")).hasToString("[[\"%s\"]]".formatted(sales.name()));
        assertThat(alice.get("/namespaces?parent=" + sales.name()).json().get("namespaces"))
                .hasToString("[[\"%s\",\"inner\"]]".formatted(sales.name()));
        assertThat(alice.get(Lake.collection(orders)).json().get("identifiers")).isEmpty();
        alice.head(Lake.url(inner)).expect(204);
        alice.get(Lake.url(inner)).expect(403);
        alice.get(Lake.url(sales) + "%1Fother/tables").expect(404);
    }

    @Test
    void sparksProbeForAMetadataTableIsA404() {
        rig.allow(user, TABLE_READ_DATA, orders);
        assertThat(alice.get(Lake.url(sales) + "%1Forders/tables/snapshots")
                        .expect(404)
                        .text())
                .contains("NoSuchTableException");
    }

    @Test
    void aCreatorIsToldWhetherTheNameIsFree() {
        rig.allow(user, TABLE_CREATE, sales);
        rig.allow(user, NAMESPACE_CREATE, sales);

        alice.get(Lake.url(sales) + "/tables/nothing").expect(404);
        alice.get(Lake.url(orders)).expect(403);
        alice.get(Lake.url(sales) + "%1Fnothing").expect(404);
        alice.get(Lake.url(sales)).expect(403);
    }

    @Test
    void aTransactionNeedsWhatEachOfItsCommitsNeeds() {
        ObjectPath other = Lake.table(root, sales, "other");
        rig.allow(user, TABLE_SET_PROPERTIES, orders);
        String body = Stream.of(orders, other)
                .map(table -> "{'identifier':%s,'requirements':[],'updates':[%s]}"
                        .formatted(Lake.identifier(table), Lake.SET_PROPERTY))
                .collect(joining(",", "{'table-changes':[", "]}"));
        rig.tap().forget();

        alice.post("/transactions/commit", body).expect(404);
        assertThat(rig.tap().seen("POST .*")).isEmpty();

        rig.allow(user, TABLE_SET_PROPERTIES, other);
        alice.post("/transactions/commit", body).expect(204);
        assertThat(rig.tap().seen("POST .*").get(0).json().findValuesAsText("uuid"))
                .containsExactly(Lake.uuidOf(root, orders), Lake.uuidOf(root, other));
    }

    @Test
    void aViewThatTheCallerMayReadAddsNoRightsToItsTables() {
        rig.allow(user, VIEW_READ_PROPERTIES, Lake.create(root, sales.child(Kind.VIEW, "v")));
        alice.get(Lake.url(orders) + "?referenced-by=" + sales.name() + "%1Fv").expect(404);
    }

    @Test
    void aConditionalLoadAfterARevokeIsARefusal() {
        Grant grant = rig.allow(user, TABLE_READ_DATA, orders);
        rig.tap()
                .on(
                        "GET .*/orders",
                        request -> request.headers().contains("If-None-Match")
                                ? new Answer(304, Map.of(), "")
                                : rig.tap().pass(request).with("ETag", "\"e\""));
        Client conditional =
                alice.with("If-None-Match", alice.get(Lake.url(orders)).header("ETag"));
        conditional.get(Lake.url(orders)).expect(304);

        rig.emit(new AccessEvent.Revoked(grant));

        conditional.get(Lake.url(orders)).expect(404);
    }

    @Test
    void readsAreRecordedWithTheGrantThatCarriedThem() {
        Grant grant = rig.allow(user, TABLE_READ_DATA, orders);
        String id = alice.with("X-Floegate-Job", "nightly")
                .get(Lake.url(orders))
                .expect(200)
                .header(Reply.DECISION_HEADER);

        await().untilAsserted(() -> assertThat(rig.reads())
                .anySatisfy(event -> assertThat(event).isInstanceOfSatisfying(ActivityEvent.Read.class, read -> {
                    assertThat(read.decision().id().value()).isEqualTo(id);
                    assertThat(read.decision().subject().job()).isEqualTo("nightly");
                    assertThat(read.decision().verdict().grants()).containsExactly(grant.id());
                })));
    }
}
