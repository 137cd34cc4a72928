package io.floegate.gateway.proxy;

import static io.floegate.eventlog.model.Privilege.CATALOG_MANAGE_CONTENT;
import static io.floegate.eventlog.model.Privilege.NAMESPACE_DROP;
import static io.floegate.eventlog.model.Privilege.TABLE_LIST;
import static io.floegate.eventlog.model.Privilege.TABLE_READ_DATA;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.ActivityEvent;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import io.floegate.gateway.http.Reply;
import io.floegate.projections.state.Binding;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;

/** A write is sent to one node, and repeated with its Idempotency-Key to another. */
class RepeatsTest {
    private static Rig rig;
    private static URI otherNode;

    private final Client root = rig.root().catalog();
    private final ObjectPath sales = Lake.namespace(root, "sales");
    private final ObjectPath orders = Lake.table(root, sales, "orders");
    private final User etl = rig.user("etl");
    private final Grant grant = rig.allow(etl, CATALOG_MANAGE_CONTENT, sales);
    private final String key = UUID.randomUUID().toString();
    private final Client first = etl.catalog().with("Idempotency-Key", key);
    private final Client again =
            Client.to(otherNode).bearing(etl.token()).under("/v1/prod").with("Idempotency-Key", key);
    private final String append = Lake.commit(Lake.addSnapshot(1), Lake.setRef("main", 1));

    @BeforeAll
    static void start() {
        rig = Rig.start(settings -> {});
        otherNode = rig.addNode().url();
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    @BeforeEach
    @AfterEach
    void endFaults() {
        rig.tap().reset();
    }

    private void revoke() {
        rig.emit(new AccessEvent.Revoked(grant));
    }

    private void loseReplies() {
        rig.tap().on("(POST|DELETE) .*", request -> {
            rig.tap().pass(request);
            return null;
        });
    }

    private void assertSentAndAuditedOnce(Answer answer, Answer repeat) {
        assertThat(repeat.header(Reply.DECISION_HEADER)).isEqualTo(answer.header(Reply.DECISION_HEADER));
        assertThat(rig.tap().seen("(POST|DELETE) .*")).hasSizeLessThanOrEqualTo(1);
        assertThat(rig.activity())
                .filteredOn(event -> event instanceof ActivityEvent.Attempted attempt
                        && attempt.decision().subject().principal().equals(etl.id()))
                .hasSize(1);
    }

    @Test
    void aRepeatedDropLeavesTheNamesNextTableAndItsGrantsAlone() {
        Answer answer = first.delete(Lake.url(orders)).expect(204);
        Lake.create(root, orders);
        User reader = rig.user("reader");
        rig.allow(reader, TABLE_READ_DATA, orders);
        rig.tap().forget();

        assertSentAndAuditedOnce(answer, again.delete(Lake.url(orders)).expect(204));
        assertThat(rig.tap().seen("DELETE .*")).isEmpty();
        reader.catalog().get(Lake.url(orders)).expect(200);
    }

    @Test
    void anUpstreamsStoredAnswerToADropEndsNothing() {
        rig.tap().on("DELETE .*", request -> Answer.of(204, ""));
        Id table = rig.state().bindings().at(orders).orElseThrow().id();

        first.delete(Lake.url(orders)).expect(502);

        assertThat(rig.state().bindings().at(orders)).map(Binding::id).contains(table);
    }

    @Test
    void aRepeatedRenameIsStillASuccess() {
        String rename = Lake.rename(orders, sales.child(Kind.TABLE, "moved"));

        assertSentAndAuditedOnce(
                first.post("/tables/rename", rename).expect(204),
                again.post("/tables/rename", rename).expect(204));
    }

    @Test
    void aRepeatedCreateGetsTheSameTable() {
        ObjectPath made = sales.child(Kind.TABLE, "made");
        Answer answer = first.post(Lake.collection(made), Lake.definition(made)).expect(200);

        Answer repeat = again.post(Lake.collection(made), Lake.definition(made)).expect(200);

        assertThat(repeat.json()).isEqualTo(answer.json());
        assertSentAndAuditedOnce(answer, repeat);
    }

    @Test
    void aRepeatedCreateOfANamespaceEndsNoGrant() {
        ObjectPath inner = sales.child(Kind.NAMESPACE, "inner");
        Answer answer = first.post("/namespaces", Lake.definition(inner)).expect(200);
        Grant since = rig.allow(etl, TABLE_LIST, inner);

        Answer repeat = again.post("/namespaces", Lake.definition(inner)).expect(200);

        assertThat(repeat.json().get("namespace")).isEqualTo(answer.json().get("namespace"));
        assertThat(rig.state().grants().get(since.id())).isPresent();
        assertSentAndAuditedOnce(answer, repeat);
    }

    @Test
    void aRepeatedCommitThatMeetsARevokeGetsTheFirstAnswer() {
        Answer answer = first.post(Lake.url(orders), append).expect(200);
        revoke();

        Answer repeat = again.post(Lake.url(orders), append).expect(200);

        assertThat(repeat.json()).isEqualTo(answer.json());
        assertSentAndAuditedOnce(answer, repeat);
    }

    @Test
    void aCommitWhoseReplyWasLostIsASuccessWhenRepeatedAfterARevoke() {
        loseReplies();
        Answer answer = first.post(Lake.url(orders), append).expect(502);
        revoke();

        Answer repeat = again.post(Lake.url(orders), append).expect(200);

        assertThat(repeat.json().at("/metadata/current-snapshot-id").asLong()).isOne();
        assertSentAndAuditedOnce(answer, repeat);
    }

    @Test
    void aCommitThatMayNotHaveLandedStaysUnknownAndIsNotSentAgain() {
        rig.tap().on("POST .*", request -> null);
        Answer answer = first.post(Lake.url(orders), append).expect(502);
        revoke();

        assertSentAndAuditedOnce(answer, again.post(Lake.url(orders), append).expect(502));
    }

    @Test
    void laterMetadataGoesOnlyToWhoMayStillLoadTheTable() {
        first.post(Lake.url(orders), append).expect(200);
        root.post(Lake.url(orders), Lake.commit(Lake.SET_PROPERTY)).expect(200);

        assertThat(again.post(Lake.url(orders), append).expect(200).text()).contains("someone");
        revoke();
        assertThat(again.post(Lake.url(orders), append).expect(502).text())
                .contains("was applied")
                .doesNotContain("someone");
    }

    @Test
    void aRepeatWithATokenThatHasEndedIsNotToldThatItFailed() {
        first.post(Lake.url(orders), append).expect(200);
        rig.clock().skip(Duration.ofHours(2));
        try {
            again.post(Lake.url(orders), append).expect(502);
            again.with("Idempotency-Key", UUID.randomUUID().toString())
                    .post(Lake.url(orders), append)
                    .expect(401);
        } finally {
            rig.clock().skip(Duration.ofHours(-2));
        }
    }

    @Test
    void aConflictAndARefusalAreRepeatedToo() {
        Answer conflict =
                first.post(Lake.collection(orders), Lake.definition(orders)).expect(409);
        rig.direct().delete(Lake.url(orders)).expect(204);
        Answer repeat =
                again.post(Lake.collection(orders), Lake.definition(orders)).expect(409);
        assertThat(repeat.json().at("/error/type")).isEqualTo(conflict.json().at("/error/type"));
        assertSentAndAuditedOnce(conflict, repeat);

        revoke();
        Answer refusal = first.delete(Lake.url(sales)).expect(404);
        rig.allow(etl, NAMESPACE_DROP, sales);
        assertThat(again.delete(Lake.url(sales)).expect(404).header(Reply.DECISION_HEADER))
                .isEqualTo(refusal.header(Reply.DECISION_HEADER));
    }

    @Test
    void anAttemptThatWasNotForwardedIsTriedAgain() {
        rig.tap().on("GET .*", request -> Answer.of(503, ""));
        first.delete(Lake.url(orders)).expect(503);
        rig.tap().reset();

        await().untilAsserted(() -> again.delete(Lake.url(orders)).expect(204));

        rig.direct().get(Lake.url(orders)).expect(404);
    }

    @Test
    void theUpstreamsRateLimitIsNoFinalAnswer() {
        rig.tap().on("POST .*", request -> Answer.of(429, ""));
        first.post(Lake.url(orders), append).expect(429);
        rig.tap().reset();

        again.post(Lake.url(orders), append).expect(200);
    }

    @Test
    void aRepeatTellsAMissingTableFromAHiddenOneNoMoreThanTheFirstAnswerDid() {
        String missing = Lake.url(sales) + "/tables/missing";

        assertThat(first.delete(missing).expect(404).text())
                .isEqualTo(again.delete(missing).expect(404).text());
    }

    @RepeatedTest(3)
    void aFailedLookUpIsToldAsItIs() {
        rig.tap().on("GET .*/orders.*", request -> Answer.error(400, "BadRequestException", "Odd name"));

        first.delete(Lake.url(orders)).expect(400);
    }

    @RepeatedTest(5)
    void duplicatesThatRaceOnTwoNodesAreSentAtMostOnce() {
        List<CompletableFuture<Answer>> racing = Stream.of(first, again)
                .map(node -> CompletableFuture.supplyAsync(
                        () -> node.post(Lake.url(orders), append), task -> new Thread(task).start()))
                .toList();

        assertThat(racing).extracting(answer -> answer.join().status()).isSubsetOf(200, 503);
        await().untilAsserted(() -> first.post(Lake.url(orders), append).expect(200));
        assertThat(rig.tap().seen("POST .*")).hasSize(1);
    }
}
