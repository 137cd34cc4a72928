package io.floegate.gateway.enforce;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.floegate.eventlog.event.ActivityEvent.Attempted;
import io.floegate.eventlog.event.ObjectChange;
import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import io.floegate.gateway.http.Reply;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** What a large request leaves in the log when it is refused. */
class RefusedAttemptsTest {
    private static final Rig RIG = Rig.start(Rig::placeOnS3);

    private final Client root = RIG.root().catalog();
    private final ObjectPath sales = Lake.namespace(root, "sales");
    private final ObjectPath orders = Lake.table(root, sales, "orders");
    private final User bob = RIG.user("bob");

    @AfterAll
    static void stop() {
        RIG.close();
    }

    @Test
    void aTransactionWithoutRightsLeavesAFewOfItsTablesInTheAuditLog() {
        Answer answer = commit(tables(500, "x".repeat(400))).expect(404);

        assertThat(smallAndReplayed(answer).changes()).isNotEmpty();
        await().untilAsserted(() -> assertThat(Cli.as(RIG.root())
                        .run("audit log --principal %s --kind commit", bob.name())
                        .out())
                .contains(answer.header(Reply.DECISION_HEADER), "denied"));
    }

    @Test
    void theTableThatTheReplyNamesIsAmongThoseKept() {
        ObjectPath hidden = Lake.table(root, Lake.namespace(root, "hr"), "pay");
        RIG.allow(bob, Privilege.TABLE_READ_DATA, sales);

        Answer answer = commit(Stream.concat(Stream.generate(() -> orders).limit(499), Stream.of(hidden))
                        .toList())
                .expect(404);

        Attempted kept = smallAndReplayed(answer);
        assertThat(answer.message()).startsWith(Refusals.of(kept.decision()).message());
        assertThat(kept.decision().action().targets())
                .anyMatch(target -> target.path().equals(hidden));
    }

    @Test
    void aSmallTransactionIsKeptWhole() {
        assertThat(smallAndReplayed(commit(tables(10, "t")).expect(404)).changes())
                .hasSize(10);
    }

    @Test
    void aThousandLongRefsLeaveOnlyAFew() {
        String[] refs = IntStream.range(0, 1000)
                .mapToObj(i -> Lake.setRef("r".repeat(900) + i, 1))
                .toArray(String[]::new);

        Answer answer = bob.catalog().post(Lake.url(orders), Lake.commit(refs)).expect(404);

        assertThat(smallAndReplayed(answer).changes()).map(ObjectChange::path).containsExactly(orders);
    }

    @Test
    void aRefusalForOneLocationAmongManyKeepsThatLocation() {
        RIG.allow(bob, Privilege.TABLE_WRITE_DATA, sales);
        String home = root.get(Lake.url(orders)).json().at("/metadata/location").asText();
        String[] snapshots = IntStream.rangeClosed(1, 500)
                .mapToObj(i -> Lake.addSnapshot(i)
                        .replace("file:/none.avro", (i == 400 ? "s3://elsewhere" : home) + "/" + i + ".avro"))
                .toArray(String[]::new);

        Answer answer =
                bob.catalog().post(Lake.url(orders), Lake.commit(snapshots)).expect(403);

        assertThat(answer.message())
                .startsWith(Refusals.of(smallAndReplayed(answer).decision()).message());
    }

    private List<ObjectPath> tables(int count, String name) {
        return IntStream.range(0, count)
                .mapToObj(i -> sales.child(Kind.TABLE, name + i))
                .toList();
    }

    private Answer commit(List<ObjectPath> tables) {
        return bob.catalog()
                .post(
                        "/transactions/commit",
                        tables.stream()
                                .map(table -> "{'identifier':%s,'requirements':[],'updates':[%s]}"
                                        .formatted(Lake.identifier(table), Lake.SET_PROPERTY))
                                .collect(joining(",", "{'table-changes':[", "]}")));
    }

    private static Attempted smallAndReplayed(Answer answer) {
        Attempted attempt = RIG.activity().stream()
                .filter(Attempted.class::isInstance)
                .map(Attempted.class::cast)
                .filter(one -> one.decision().id().value().equals(answer.header(Reply.DECISION_HEADER)))
                .findFirst()
                .orElseThrow();
        Decision decision = attempt.decision();
        assertThat(StoredSize.of(attempt)).isLessThanOrEqualTo(RefusedAttempts.WHOLE_BYTES);
        assertThat(decision.allowed()).isFalse();
        assertThat(new Inquiry(new Policies(), RIG.state(), decision.subject(), decision.time(), decision.catalogs())
                        .decide(decision.action())
                        .verdict())
                .isEqualTo(decision.verdict());
        return attempt;
    }
}
