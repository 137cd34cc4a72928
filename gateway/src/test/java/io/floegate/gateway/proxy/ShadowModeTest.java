package io.floegate.gateway.proxy;

import static io.floegate.eventlog.model.Privilege.TABLE_READ_DATA;
import static io.floegate.eventlog.model.Privilege.TABLE_READ_PROPERTIES;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Shadow mode lends a grant for reading, and relaxes nothing else. */
class ShadowModeTest {
    private static final String COMMIT = Lake.commit(Lake.SET_PROPERTY);
    private static Rig rig;
    private static URI withCommits;

    private final Probe.Stage stage = Probe.Stage.make(rig.root().catalog());
    private final String table = Lake.url(stage.table());
    private final User user = rig.user("newcomer");

    @BeforeAll
    static void start() {
        String until = Instant.now().plusSeconds(1800).toString();
        rig = Rig.start(settings -> {
            Rig.placeOnS3(settings);
            settings.catalog().put("shadow", Map.of("until", until));
        });
        withCommits = rig.addNode(catalog -> catalog.put("shadow", Map.of("until", until, "commits", "true")))
                .url();
    }

    @AfterAll
    static void stop() {
        rig.close();
    }

    @Test
    void aReadWithoutAGrantIsForwardedAndRecordedAsOneThatWouldBeDenied() {
        user.catalog().get(table).expect(200);
        assertThat(user.catalog().get(Lake.collection(stage.table())).json().findValuesAsText("name"))
                .containsExactly("t");
        rig.allow(user, TABLE_READ_DATA, stage.table());
        user.catalog().get(table).expect(200);

        Cli root = Cli.as(rig.root());
        assertThat(root.run("audit log --principal %s --object %s", user.name(), stage.table())
                        .json()
                        .get("events"))
                .extracting(entry -> entry.path("would-be-denied").asBoolean())
                .containsExactly(true, false);
        assertThat(root.run("catalog list").json().at("/catalogs/0/shadowUntil").isTextual())
                .isTrue();
        assertThat(rig.anonymous().get("/metrics").text())
                .contains("floegate_shadow{catalog=\"prod\"} 1")
                .containsPattern("result=\"shadowed\"} [1-9]");
    }

    @Test
    void commitsPassOnlyIfAskedForAndNoOtherChangeOrStorageAccessEverDoes() {
        Client lenient = Client.to(withCommits).bearing(user.token()).under("/v1/prod");
        user.catalog().post(table, COMMIT).expect(404);
        lenient.post(table, COMMIT).expect(200);
        lenient.post(table, Lake.commit("{'action':'set-location','location':'s3://lake/moved'}"))
                .expect(404);
        rig.tap().forget();

        for (Probe probe : Probe.all(stage)) {
            if (probe.name()
                    .matches(
                            "(create|drop|rename|register|unregister|updateProperties|loadCredentials|signRequest).*|.*assert-create.*")) {
                assertThat(probe.send(lenient).status()).as(probe.name()).isEqualTo(404);
            }
        }
        assertThat(rig.tap().seen("(POST|DELETE) .*")).isEmpty();
        user.http().get("/api/management/v1/catalogs/prod").expect(404);
    }

    @Test
    void aSecretThatMustBeRotatedGetsNothing() {
        JsonNode login = Cli.as(rig.root())
                .run("principal create %s --must-rotate", Rig.unique("fresh"))
                .json()
                .get("credentials");

        rig.anonymous()
                .bearing(rig.logIn(
                        login.get("clientId").asText(),
                        login.get("clientSecret").asText()))
                .get("/v1/prod" + table)
                .expect(404);
    }

    @Test
    void aDenyStillHoldsAndSoDoesTheEndDate() {
        rig.deny(user, TABLE_READ_PROPERTIES, stage.table());
        assertThat(user.catalog().get(table).expect(403).message()).contains("is denied");
        user.catalog().get(Lake.url(stage.view())).expect(200);

        rig.clock().skip(Duration.ofMinutes(31));
        try {
            user.catalog().get(Lake.url(stage.view())).expect(404);
        } finally {
            rig.clock().skip(Duration.ofMinutes(-31));
        }
    }
}
