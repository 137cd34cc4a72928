package io.floegate.gateway.audit;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.cli.Main;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import io.floegate.gateway.http.Reply;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Who could, why, and what if. The tests share a realm whose clock they move. */
class QuestionsTest {
    private static Rig rig;

    private final User admin = rig.root();
    private final Cli root = Cli.as(admin);
    private final ObjectPath sales = Lake.namespace(admin.catalog(), "sales");
    private final ObjectPath orders = Lake.table(admin.catalog(), sales, "orders");
    private final User etl = rig.user("etl");
    private final String role = Rig.unique("loaders");

    @BeforeAll
    static void start() {
        rig = Rig.start(settings -> settings.node().put("tokens", Map.of("lifetime", "30d")));
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    @BeforeEach
    void grantWriting() {
        root.run("role create %s", role).json();
        root.run("role assign %s %s", role, etl.name()).json();
        root.run("grant writer --on %s --to %s --reason CHG-1", orders, role).json();
    }

    private Answer append(long snapshot) {
        return etl.catalog()
                .post(Lake.url(orders), Lake.commit(Lake.addSnapshot(snapshot), Lake.setRef("main", snapshot)));
    }

    @Test
    void aPastRightIsToldWithItsChainItsGranterAndItsReasonAfterItIsGone() {
        String decision = append(1).expect(200).header(Reply.DECISION_HEADER);
        root.run("grant reader --on %s --to group:risk", sales).json();
        Instant then = rig.clock().instant();
        root.run("revoke writer --on %s --from %s", orders, role).json();
        ObjectPath archive = sales.child(Kind.TABLE, "archive");
        admin.catalog().post("/tables/rename", Lake.rename(orders, archive)).expect(204);

        JsonNode answer = root.run("audit who-can TABLE_READ_DATA %s --at %s", archive, then)
                .json();
        assertThat(answer.get("principals").findValuesAsText("name")).containsExactly(etl.name());
        assertThat(answer.get("groups").findValuesAsText("name")).containsExactly("risk");
        assertThat(answer.get("unknown").toString()).contains("had never called");
        for (JsonNode via : List.of(
                answer.at("/principals/0/via/0"),
                root.run("explain %s", decision).json().at("/grants/0"),
                root.run("audit can %s --at %s", etl.name(), then).json().at("/grants/0"),
                root.run("audit diff %s now", then).json().at("/lost/0"))) {
            assertThat(Stream.of("chain", "grantedBy", "reason", "on")
                            .map(field -> via.get(field).asText()))
                    .containsExactly(
                            "principal:%s > %s > %s-writer".formatted(etl.name(), role, role),
                            "root",
                            "CHG-1",
                            orders.toString());
            assertThat(via.at("/assignments/0/assignedBy").asText()).isEqualTo("root");
        }
        assertThat(root.run("audit diff %s", then).json().at("/lost/0/ended").asText())
                .startsWith("revoked by root");
        assertThat(root.run("audit who-can TABLE_READ_DATA %s", archive).json().get("principals"))
                .isEmpty();
        assertThat(root.run("audit who-can TABLE_READ_DATA %s --at 2001-01-01", archive)
                        .json()
                        .get("principals"))
                .isEmpty();
    }

    @Test
    void anAuditorOfOneNamespaceLearnsNothingOfAnother() {
        ObjectPath own = Lake.namespace(admin.catalog(), "hr");
        User auditor = rig.user("auditor");
        rig.allow(auditor, Privilege.AUDIT_READ, own);
        String decision = append(1).expect(200).header(Reply.DECISION_HEADER);
        Cli limited = Cli.as(auditor);

        assertThat(limited.run("audit who-can reader %s", orders).status()).isEqualTo(1);
        assertThat(limited.run("explain %s", decision).err()).contains("No decision");
        for (String question : List.of(
                "audit can " + etl.name(), "audit diff 30d", "audit review", "audit replay", "audit log", "alerts")) {
            assertThat(limited.run("%s", question).json().toString())
                    .as(question)
                    .doesNotContain(sales.name());
        }
    }

    @Test
    void aWhatIfTellsWhichRealRequestsAChangeWouldHaveTurned(@TempDir Path directory) throws IOException {
        User analyst = rig.user("analyst");
        Instant since = rig.clock().instant();
        append(1).expect(200);
        append(2).expect(200);
        analyst.catalog().get(Lake.url(orders)).expect(404);
        Path file = Files.writeString(directory.resolve("access.yaml"), """
                grants:
                  - {deny: writer, on: %1$s, to: %2$s, refs: main}
                  - {allow: reader, on: %1$s, to: 'principal:%3$s'}
                """.formatted(orders, role, analyst.name()));
        root.run("audit export %s", directory.resolve("audit.zip")).json();

        for (Cli.Result result : List.of(
                root.run("audit replay --since %s --access %s", since, file),
                new Cli(Map.of())
                        .run(
                                "audit replay --since %s --access %s --archive %s",
                                since, file, directory.resolve("audit.zip")))) {
            assertThat(result.status()).as(result.err()).isEqualTo(1);
            assertThat(Answer.parse(result.out())
                            .get("differences")
                            .valueStream()
                            .map(group -> Stream.of("principal", "object", "was", "now", "count")
                                    .map(field -> group.get(field).asText())
                                    .collect(joining(" "))))
                    .containsExactly(
                            analyst.name() + " " + orders + " denied allowed 1",
                            etl.name() + " " + orders + " allowed denied 2");
        }
        append(3).expect(200);
    }

    @Test
    void aReviewFindsWhatIsUnusedAndItsProposalCoversTheTraffic(@TempDir Path directory) throws IOException {
        User idle = rig.user("idle");
        root.run("grant reader --on %s --to principal:%s", orders, idle.name()).json();
        rig.clock().skip(Duration.ofDays(3));
        append(1).expect(200);
        etl.catalog().get(Lake.url(orders)).expect(200);

        Path proposal = directory.resolve("least.yaml");
        JsonNode review =
                root.run("audit review --days 2 --proposal %s", proposal).json();
        assertThat(review.get("idlePrincipals").findValuesAsText("name"))
                .contains(idle.name())
                .doesNotContain(etl.name());
        assertThat(review.get("unusedGrants")
                        .valueStream()
                        .filter(grant -> grant.get("on").asText().equals(orders.toString()))
                        .map(grant -> grant.at("/to/0").asText() + " "
                                + grant.get("privilege").asText()))
                .containsExactlyInAnyOrder(
                        "principal:" + idle.name() + " TABLE_READ_DATA",
                        role + " TABLE_SET_STATISTICS",
                        role + " TABLE_WRITE_FILES");

        root.run("role delete %s", role).json();
        root.run("apply %s", proposal).json();
        append(2).expect(200);
        etl.catalog().get(Lake.url(orders)).expect(200);
        etl.catalog()
                .post(Lake.url(orders), Lake.commit(Lake.setRef("other", 1)))
                .expect(403);
    }

    @Test
    void followingGivesEachEntryOnceWithItsOutcome() {
        Client log = admin.http().under(AuditApi.MOUNT + "/log?object=" + orders);
        String bookmark = log.get("").json().get("follow").asText();
        append(1).expect(200);
        root.run("revoke writer --on %s --from %s", orders, role).json();
        append(2).expect(404);

        JsonNode next = log.get("&follow=" + bookmark).expect(200).json();
        assertThat(next.get("events")
                        .valueStream()
                        .filter(event -> event.get("kind").asText().matches("commit|revoke"))
                        .map(event -> event.get("kind").asText() + " "
                                + event.get("outcome").asText()))
                .containsExactly("commit committed", "revoke committed", "commit denied");
        assertThat(next.at("/events/0/grants").findValuesAsText("on"))
                .as("the grants of its time")
                .contains(orders.toString());
        assertThat(log.get("&follow=" + next.get("follow").asText()).json().get("events"))
                .isEmpty();
    }

    @Test
    void aTransactionsEntriesHaveEachTablesFilesAndGrant() {
        ObjectPath pay = Lake.table(admin.catalog(), sales, "pay");
        root.run("grant writer --on %s --to %s", pay, role).json();
        Function<ObjectPath, JsonNode> file =
                table -> rig.direct().get(Lake.url(table)).json().get("metadata-location");
        JsonNode before = file.apply(pay);
        String change = "{'identifier':%s,'requirements':[],'updates':[" + Lake.addSnapshot(7) + "]}";
        etl.catalog()
                .with("X-Floegate-Job", "tx-job")
                .post(
                        "/transactions/commit",
                        "{'table-changes':[%s,%s]}"
                                .formatted(
                                        change.formatted(Lake.identifier(orders)),
                                        change.formatted(Lake.identifier(pay))))
                .expect(204);

        JsonNode entry =
                root.run("audit log --job tx-job --object %s", pay).json().at("/events/0");
        assertThat(entry.get("base-metadata-location")).isEqualTo(before);
        assertThat(entry.get("base-metadata-source").asText()).isEqualTo("upstream");
        assertThat(entry.get("new-metadata-location")).isEqualTo(file.apply(pay));
        assertThat(entry.get("grants").findValuesAsText("on")).containsExactly(pay.toString());
        assertThat(entry.get("snapshots")).hasToString("[7]");
    }

    @Test
    void namesStayTextInASpreadsheet() {
        for (String job : List.of("=cmd|'/c calc'!A1", "@x,\"y\"", "007")) {
            etl.catalog().with("X-Floegate-Job", job).get(Lake.url(orders)).expect(200);
        }
        var out = new StringWriter();
        Main.run(
                root.env(),
                new PrintWriter(out),
                new PrintWriter(new StringWriter()),
                "audit",
                "log",
                "--principal",
                etl.name(),
                "--all",
                "--limit",
                "2",
                "--format",
                "csv");

        assertThat(out.toString().lines()).hasSize(4).first().asString().startsWith("time,kind,principal");
        assertThat(out.toString()).contains(",\"'=cmd|'/c calc'!A1\",", ",\"'@x,\"\"y\"\"\",", "'007");
    }

    private static List<String> changesOf(Cli cli, ObjectPath object) {
        return cli.run("audit log --object %s", object)
                .json()
                .get("events")
                .valueStream()
                .map(event -> event.get("kind").asText())
                .filter(kind -> kind.matches("create|commit|rename|drop"))
                .toList();
    }

    private Cli auditorOf(ObjectPath path) {
        User auditor = rig.user("auditor");
        rig.allow(auditor, Privilege.AUDIT_READ, path);
        return Cli.as(auditor);
    }

    @Test
    void aDroppedTableKeepsItsHistoryFromBeforeARename() {
        ObjectPath last = sales.child(Kind.TABLE, "last");
        append(1).expect(200);
        admin.catalog().post("/tables/rename", Lake.rename(orders, last)).expect(204);
        admin.catalog().delete(Lake.url(last)).expect(204);
        Lake.create(admin.catalog(), orders);

        assertThat(changesOf(root, last)).containsExactly("create", "commit", "rename", "drop");
        assertThat(root.run("audit log --object %s --kind grant", last).json().get("events"))
                .hasSize(1);
    }

    @Test
    void aTableWithACopiedUuidDoesNotInheritTheCreateOfTheOriginal() {
        ObjectPath other = Lake.namespace(admin.catalog(), "other");
        ObjectPath copy = other.child(Kind.TABLE, "copy");
        String file = admin.catalog()
                .get(Lake.url(orders))
                .json()
                .get("metadata-location")
                .asText();
        admin.catalog().delete(Lake.url(orders)).expect(204);
        admin.catalog()
                .post(Lake.url(other) + "/register", "{'name':'copy','metadata-location':'%s'}".formatted(file))
                .expect(200);

        assertThat(changesOf(auditorOf(copy), Lake.CATALOG)).containsExactly("create");
        assertThat(changesOf(auditorOf(sales), orders)).containsExactly("create", "drop");
    }

    @Test
    void aWhatIfTellsNoAuditorWhichTablesThereAreElsewhere(@TempDir Path directory) {
        ObjectPath own = Lake.namespace(admin.catalog(), "hr");
        Cli limited = auditorOf(own);
        Function<String, Cli.Result> tryOut = yaml -> {
            try {
                return limited.run(
                        "audit replay --access %s", Files.writeString(directory.resolve("access.yaml"), yaml));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
        for (String yaml : List.of(
                "grants: [{allow: reader, on: %s, kind: table, to: 'group:x'}]".formatted(orders),
                "grants: [{allow: reader, on: %s.absent, kind: table, to: 'group:x'}]".formatted(sales),
                "principals: {%s: {client-id: guess}}".formatted(etl.name()))) {
            assertThat(tryOut.apply(yaml).err()).as(yaml).contains("takes AUDIT_READ on");
        }
        assertThat(tryOut.apply("grants: [{allow: reader, on: %s, to: 'group:x'}]".formatted(own))
                        .json()
                        .get("differences"))
                .isEmpty();
    }

    @Test
    void aWhatIfOnAMisspelledTableSaysThatItMetNoRequest(@TempDir Path directory) throws IOException {
        append(1).expect(200);
        Path file = Files.writeString(
                directory.resolve("access.yaml"),
                "grants: [{deny: writer, on: %1$s.ordrs, to: %2$s}, {allow: reader, on: %1$s, to: %2$s}]"
                        .formatted(sales, role));

        assertThat(root.run("audit replay --since 1h --access %s", file).json().get("unknown"))
                .singleElement()
                .asString()
                .contains("namespace " + sales + ".ordrs");
    }

    @Test
    void anAnswerThatCouldMisleadIsRefusedOrSaysSo() {
        for (String question : List.of("log", "replay")) {
            assertThat(root.run("audit %s --since 1h --until 2h", question).err())
                    .contains("must not be after");
        }
        assertThat(root.run("audit log --all --page 1.1.a").err()).contains("--page goes with neither");
        assertThat(root.run("audit can root --at 2999-01-01")
                        .json()
                        .get("unknown")
                        .toString())
                .contains("still to come");
        assertThat(root.run("audit diff 1h").json().get("unknown").toString()).contains("both began and ended");
    }

    @Test
    void followingFromNowDoesNotMoveOnWithTheClock() throws InterruptedException {
        var out = new StringWriter();
        var follower = new Thread(() -> Main.run(
                root.env(),
                new PrintWriter(out, true),
                new PrintWriter(new StringWriter()),
                "audit",
                "log",
                "--follow",
                "--since",
                "now",
                "--object",
                orders.toString(),
                "--format",
                "csv"));
        follower.start();
        try {
            await().until(() -> out.toString().startsWith("time,kind"));
            append(1).expect(200);
            await().untilAsserted(() -> assertThat(out.toString()).contains(",commit,"));
        } finally {
            follower.interrupt();
            follower.join();
        }
    }

    @Test
    @Tag("programs")
    void aPolicyIsTriedOutAtTheGatewayAndOnAnArchiveWithoutComingIntoForce(@TempDir Path directory) {
        Instant since = rig.clock().instant();
        append(1).expect(200);
        etl.catalog().get(Lake.url(orders)).expect(200);
        Path archive = directory.resolve("audit.zip");
        root.run("audit export %s", archive).json();
        String question = "audit replay --since %s --policy ../policy-bundles/examples/release-job".formatted(since);

        for (Cli.Result result :
                List.of(root.run("%s", question), new Cli(Map.of()).run("%s --archive %s", question, archive))) {
            assertThat(result.status()).as(result.err()).isEqualTo(1);
            assertThat(Answer.parse(result.out())
                            .get("differences")
                            .valueStream()
                            .map(group -> Stream.of("principal", "was", "now", "count", "reason")
                                    .map(field -> group.get(field).asText())
                                    .collect(joining(" "))))
                    .singleElement()
                    .asString()
                    .startsWith(etl.name() + " allowed denied 1")
                    .contains("only the release job moves main of " + orders);
        }
        assertThat(auditorOf(sales).run("%s", question).err()).contains("takes AUDIT_READ on the service");
        append(2).expect(200);
    }
}
