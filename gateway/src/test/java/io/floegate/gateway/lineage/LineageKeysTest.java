package io.floegate.gateway.lineage;

import static io.floegate.gateway.lineage.Scene.inTrino;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class LineageKeysTest {
    private static Rig rig;

    private final Scene scene = new Scene(rig);
    private final ObjectPath copy = scene.table("copy", "id");

    @BeforeAll
    static void start() {
        rig = Rig.withLastingTokens();
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    private JsonNode issue(User to, String options) {
        return scene.root.run("lineage key create %s%s", to.name(), options).json();
    }

    private Answer report(String key) {
        return Scene.report(rig.anonymous().bearing(key), inTrino(scene.users), inTrino(copy));
    }

    private Answer report(JsonNode issued) {
        return report(issued.get("key").asText());
    }

    @Test
    void aKeyOutlastsEveryTokenUnlessItWasGivenAnEnd() {
        JsonNode lasting = issue(scene.job, "");
        JsonNode brief = issue(scene.job, " --for 2d");
        report(brief).expect(200);
        assertThat(scene.isClosed(copy)).isTrue();

        rig.clock().skip(Duration.ofDays(400));
        report(lasting).expect(200);
        assertThat(report(brief).expect(401).message()).contains("expired");
    }

    @Test
    void aKeyOpensNothingElse() {
        String key = issue(scene.job, "").get("key").asText();
        Client holder = rig.anonymous().bearing(key);

        for (String path : List.of(
                "/v1/config?warehouse=prod",
                "/v1/prod" + Lake.url(copy),
                "/api/floegate/v1/whoami",
                "/api/floegate/v1/lineage/keys",
                "/api/management/v1/principals")) {
            assertThat(holder.get(path).expect(401).message()).contains("only report lineage");
        }
        Answer exchanged = rig.anonymous()
                .form(
                        "/v1/oauth/tokens",
                        "grant_type",
                        "urn:ietf:params:oauth:grant-type:token-exchange",
                        "subject_token",
                        key,
                        "subject_token_type",
                        "urn:ietf:params:oauth:token-type:access_token");
        assertThat(exchanged.expect(400).text()).contains("only report lineage").doesNotContain(key);
    }

    @Test
    void aKeyHasOnlyItsPrincipalsRightsAndEndsWithAStop() {
        report(issue(scene.analyst, "")).expect(403);

        JsonNode key = issue(scene.job, "");
        scene.root.run("stop --principal %s", scene.job.name()).json();
        assertThat(report(key).status()).isIn(401, 403);
        assertThat(scene.isClosed(copy)).isFalse();
    }

    @Test
    void aKeyIsListedWithoutItsSecretAndARevokeIsFinalOnEveryNode() {
        JsonNode issued = issue(scene.job, " --note cluster-7");
        String key = issued.get("key").asText();
        String secret = key.substring(key.lastIndexOf('.') + 1);
        Client onOtherNode = Client.to(rig.addNode().url()).bearing(key);
        Scene.report(onOtherNode, inTrino(scene.users), inTrino(copy)).expect(200);

        assertThat(scene.root.run("lineage key list").out())
                .contains(issued.get("id").asText(), "cluster-7")
                .doesNotContain(secret);
        assertThat(Cli.as(scene.analyst).run("lineage key list").json().get("keys"))
                .isEmpty();
        assertThat(scene.root.run("audit log --kind token").out())
                .contains(issued.get("id").asText())
                .doesNotContain(secret);
        assertThat(scene.root.run("lineage key revoke %s", key).err())
                .contains("No lineage key")
                .doesNotContain(secret);
        assertThat(Cli.as(scene.analyst)
                        .run("lineage key revoke %s", issued.get("id").asText())
                        .status())
                .isOne();

        Cli.as(scene.job)
                .run("lineage key revoke %s", issued.get("id").asText())
                .json();
        Scene.report(onOtherNode, inTrino(scene.users), inTrino(copy)).expect(401);
    }

    @Test
    void aWrongOrCutKeyAndThatOfADeletedPrincipalAreRefused() {
        String key = issue(scene.job, "").get("key").asText();
        for (String wrong : List.of(
                key + "0", key.substring(0, key.lastIndexOf('.')), "floegate-lineage.", "floegate-lineage..x")) {
            report(wrong).expect(401);
        }

        scene.root.run("principal delete %s", scene.job.name()).json();
        report(key).expect(401);
    }

    @Test
    void aTokenAloneDoesNotBuyAKey() {
        assertThat(Cli.as(scene.job)
                        .run("lineage key create %s", scene.job.name())
                        .err())
                .contains("SERVICE_MANAGE_ACCESS");
    }
}
