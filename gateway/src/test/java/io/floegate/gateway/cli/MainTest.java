package io.floegate.gateway.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import io.floegate.gateway.http.Reply;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MainTest {
    private final Rig rig = Rig.shared();
    private final Map<String, String> env = new HashMap<>(Map.of(
            "FLOEGATE_URL", rig.url() + "/", "FLOEGATE_CLIENT_ID", "root", "FLOEGATE_CLIENT_SECRET", Rig.ROOT_SECRET));

    private record Run(int status, String out, String err) {
        Run expect(int expected) {
            assertThat(status).as(out + err).isEqualTo(expected);
            return this;
        }

        JsonNode json() {
            return Answer.parse(out);
        }
    }

    @Test
    void aJobIsSetUpAllowedExplainedRevokedAndAudited() {
        ObjectPath orders = Lake.table(rig.direct(), Lake.namespace(rig.direct(), "sales"), "orders");
        String etl = Rig.unique("etl");
        String role = Rig.unique("loaders");
        JsonNode login = run("principal create %s --environment prod --json", etl)
                .expect(0)
                .json()
                .get("credentials");
        Client job = rig.anonymous()
                .bearing(rig.logIn(
                        login.get("clientId").asText(),
                        login.get("clientSecret").asText()))
                .under("/v1/prod");
        String commit = Lake.commit(Lake.addSnapshot(1), Lake.setRef("audit_1", 1));
        run("role create %s", role).expect(0);
        run("role assign %s %s", role, etl).expect(0);
        assertThat(run("principal show %s", etl).out()).contains("prod", role);

        assertThat(run("grant reader,writer --on %s --to %s --for 30m --reason CHG-1 --ref audit_*", orders, role)
                        .expect(0)
                        .out())
                .contains("TABLE_ADD_SNAPSHOT", "audit_*", "CHG-1");
        job.post(Lake.url(orders), commit).expect(200);
        assertThat(run("explain %s TABLE_SET_SNAPSHOT_REF %s --ref audit_2", etl, orders)
                        .expect(0)
                        .out())
                .startsWith("Allowed");
        assertThat(run("explain %s TABLE_SET_SNAPSHOT_REF %s", etl, orders)
                        .expect(1)
                        .out())
                .contains("other refs only");

        assertThat(run("revoke writer --on %s --from %s", orders, role)
                        .expect(0)
                        .out())
                .contains("Access remains through");
        String decision = job.post(Lake.url(orders), commit).expect(403).header(Reply.DECISION_HEADER);
        assertThat(run("explain %s", decision).expect(1).out()).contains(etl, "TABLE_ADD_SNAPSHOT");
        assertThat(run("--json audit log --object %s --kind commit", orders)
                        .expect(0)
                        .json()
                        .findValuesAsText("outcome"))
                .containsExactly("committed", "denied");
        assertThat(run("audit log --object %s --kind grant", orders).out()).contains(role, "CHG-1");

        run("role unassign %s %s", role, etl).expect(0);
        assertThat(run("role show %s", role).out()).contains("(none)");
        run("role delete %s", role).expect(0);
        run("principal delete %s", etl).expect(0);
        assertThat(run("principal list").out()).contains("root").doesNotContain(etl + " ");
    }

    @Test
    void deniesAndCutOffsAreSetListedAndLifted() {
        ObjectPath hr = Lake.namespace(rig.direct(), "hr");

        run("deny TABLE_READ_DATA --on %s --to group:interns", hr).expect(0);
        run("inherit off %s", hr).expect(0);
        assertThat(run("grants --on %s", hr).out()).contains("deny", "group:interns", "Inheritance is off");
        assertThat(run("revoke TABLE_READ_DATA --on %s --from group:interns", hr)
                        .out())
                .contains("Nothing to revoke", "--deny");
        run("revoke TABLE_READ_DATA --on %s --from group:interns --deny", hr).expect(0);
        run("inherit on %s", hr).expect(0);

        assertThat(run("grants --on %s", hr).out().strip()).isEqualTo("(none)");
    }

    @Test
    void aRefusalIsStatusOneAndAnErrorTwo() {
        assertThat(run("grant readr --on prod --to service_admin").expect(2).err())
                .contains("readr", "reader");
        assertThat(run("grant reader --on prod --to root").expect(2).err()).contains("principal:root");
        assertThat(run("grant reader --to x").expect(2).err()).contains("--on");
        assertThat(run("principal create zo\uFFFD").expect(2).err()).contains("LC_ALL");
        assertThat(run("grnt").expect(2).err()).contains("grant");
        assertThat(run("principal").expect(2).err()).contains("create");
        assertThat(run("serve").expect(2).err()).contains("--config");
        assertThat(run("serve --config missing.yaml").expect(2).err()).contains("missing.yaml: there is no such file");

        User bob = rig.user("bob");
        env.putAll(Map.of("FLOEGATE_CLIENT_ID", bob.name(), "FLOEGATE_CLIENT_SECRET", bob.secret()));
        assertThat(run("principal list --json")
                        .expect(1)
                        .json()
                        .at("/error/code")
                        .asInt())
                .isEqualTo(403);
        env.put("FLOEGATE_CLIENT_SECRET", "wrong-MARKER");
        assertThat(run("catalog list").expect(2).err())
                .contains("Cannot log in")
                .doesNotContain("MARKER");
    }

    @Test
    void noNameCanSendControlCodesToTheScreen() {
        String name = Rig.unique("mallory");
        rig.root()
                .http()
                .post(
                        "/api/management/v1/principals",
                        "{'principal':{'name':'%s','properties':{'environment':'\\u001b[2J\\nroot\\u202e'}}}"
                                .formatted(name))
                .expect(201);

        assertThat(run("principal show %s", name).out())
                .contains("\\u001b[2J\\u000aroot\\u202e")
                .hasLineCount(2);
    }

    @Test
    void aSavedLoginIsPrivateAndGoesOnlyToItsOwnGateway(@TempDir Path home) throws IOException {
        env.put("XDG_CONFIG_HOME", home.toString());
        run("login").expect(0);
        env.keySet().removeIf(name -> name.startsWith("FLOEGATE"));

        assertThat(run("catalog list").expect(0).out()).contains("prod");
        assertThat(Files.getPosixFilePermissions(home.resolve("floegate/login.json")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        env.put("FLOEGATE_URL", rig.tap().uri().toString());
        assertThat(run("catalog list").expect(2).err()).contains("Not logged in");

        run("login --forget").expect(0);
        assertThat(home.resolve("floegate/login.json")).doesNotExist();
    }

    @Test
    void theDemoShowsACommitDeniedAcceptedAndDeniedAgain() {
        assertThat(run("demo --port 0 --exit").expect(0).out())
                .containsSubsequence(
                        "Commit denied",
                        "--for 30m",
                        "Commit accepted",
                        "revoke writer",
                        "Commit denied",
                        "audit log",
                        "denied",
                        "committed",
                        "denied");
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private Run run(String line, Object... values) {
        var out = new StringWriter();
        var err = new StringWriter();
        int status = Main.run(
                env,
                new PrintWriter(out, true),
                new PrintWriter(err, true),
                line.formatted(values).split(" ", -1));
        return new Run(status, out.toString(), err.toString());
    }
}
