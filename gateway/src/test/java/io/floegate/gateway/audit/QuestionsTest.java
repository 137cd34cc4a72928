package io.floegate.gateway.audit;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.User;
import io.floegate.gateway.http.Reply;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Who could, why, and what nobody uses. */
class QuestionsTest extends AuditedRealm {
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
}
