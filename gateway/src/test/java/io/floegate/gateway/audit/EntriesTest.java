package io.floegate.gateway.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.cli.Main;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** Which entries the audit log gives, and in what form. */
class EntriesTest extends AuditedRealm {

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
}
