package io.floegate.gateway.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.seal.RealmKey;
import io.floegate.gateway.admin.RealmKeyApi;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.Tap;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class KeyRotationTest {
    private static final String OLD = Rig.KEY;
    private static final String NEW = "the-next-realm-key-MARKER-0123456789abcdef";
    private static final String OLD_ID = RealmKey.of(OLD).id();
    private static final String NEW_ID = RealmKey.of(NEW).id();

    private final Tap tap = Rig.shared().tap();
    private final String realm = Rig.unique("rotated");

    private Deployment node() {
        return new Deployment(realm, tap.uri()).onSharedKafka();
    }

    /** Serving reads without Kafka is no reason to serve them without the right key. */
    private Deployment lenientNode() {
        Deployment node = node();
        node.settings.put("serve-reads-without-kafka", true);
        return node;
    }

    private static List<String> publishedKeys(Deployment node) {
        return node.http().get("/.well-known/jwks.json").json().findValuesAsText("kid");
    }

    private static List<String> states(Deployment node) {
        return node.root()
                .run("key list")
                .json()
                .get("keys")
                .valueStream()
                .map(key -> key.get("id").asText() + " " + key.get("state").asText())
                .toList();
    }

    @Test
    void nodesChangeKeysOneAtATimeWhileTokensAndHistoryHold() {
        try (Deployment first = node().start();
                Deployment second = node().keys(OLD, NEW).start()) {
            ObjectPath sales = Lake.namespace(first.rootsCatalog(), "sales");
            String orders = Lake.url(Lake.table(first.rootsCatalog(), sales, "orders"));
            String oldToken = first.token("root", Rig.ROOT_SECRET);
            tap.on(
                    "GET .*/tables(\\?.*)?",
                    request -> Answer.of(
                            200,
                            request.target().contains("pageToken=more")
                                    ? "{'identifiers':[]}"
                                    : "{'identifiers':[{'namespace':['%s'],'name':'orders'}],'next-page-token':'more'}"
                                            .formatted(sales.name())));
            String list = Lake.url(sales) + "/tables?pageSize=1&pageToken=";
            String nextPage = list
                    + first.catalog(oldToken)
                            .get(list)
                            .json()
                            .get("next-page-token")
                            .asText();
            String oldSigningKey = publishedKeys(first).get(0);
            Path before = first.dir.resolve("before.zip");
            first.root().run("audit export %s", before).json();
            assertThat(states(second)).containsExactly(OLD_ID + " active", NEW_ID + " unannounced");
            List<String> bothSigningKeys = publishedKeys(second);
            assertThat(bothSigningKeys).hasSize(2).contains(oldSigningKey);

            first.keys(NEW, OLD).start();
            String newToken = first.token("root", Rig.ROOT_SECRET);
            for (Deployment node : List.of(first, second)) {
                for (String token : List.of(oldToken, newToken)) {
                    node.catalog(token)
                            .post(orders, Lake.commit(Lake.SET_PROPERTY))
                            .expect(200);
                    node.catalog(token).get(nextPage).expect(200);
                }
            }
            assertThat(publishedKeys(first)).containsExactlyInAnyOrderElementsOf(bothSigningKeys);
            assertThat(second.root().run("key retire %s", OLD_ID).err()).contains("This node seals with");
            second.catalog(oldToken)
                    .post(orders, Lake.commit(Lake.SET_PROPERTY))
                    .expect(200);
            first.clock.skip(Duration.ofMinutes(-1));
            assertThat(first.root().run("key retire %s", OLD_ID).err()).contains("A node has sealed with the key");
            assertThat(first.root().run("key retire %s", OLD).err())
                    .contains("No active key")
                    .doesNotContain("MARKER");

            second.keys(NEW, OLD).start();
            second.catalog(oldToken).get(orders).expect(200);
            first.clock.skip(Duration.ofSeconds(66));
            first.root().run("key retire %s", OLD_ID).json();

            for (Deployment node : List.of(second, first)) {
                node.catalog(oldToken).get(orders).expect(401);
                node.catalog(newToken).get(nextPage).expect(400);
                node.catalog(newToken)
                        .post(orders, Lake.commit(Lake.SET_PROPERTY))
                        .expect(200);
                assertThat(states(node)).containsExactly(NEW_ID + " active", OLD_ID + " retired");
                assertThat(publishedKeys(node)).hasSize(1).doesNotContain(oldSigningKey);
            }
            first.root().run("audit verify").json();
            first.root().run("audit replay").json();
            assertThat(first.root().run("audit log --kind admin").out()).contains("key-retired", OLD_ID);

            Path after = first.dir.resolve("after.zip");
            first.root().run("audit export %s", after).json();
            var offline = new Cli(Map.of("FLOEGATE_KEY", NEW, "FLOEGATE_PREVIOUS_KEYS", OLD));
            for (Path archive : List.of(before, after)) {
                assertThat(offline.run("audit verify --archive %s", archive)
                                .json()
                                .get("seals-checked")
                                .asBoolean())
                        .isTrue();
                offline.run("audit replay --archive %s", archive).json();
            }
        }
    }

    @Test
    void aNodeThatWasLeftBehindIsUnreadySaysWhyAndSpoilsNothing() {
        try (Deployment lacking = lenientNode().start();
                Deployment stale = lenientNode().keys(OLD, NEW).start();
                Deployment ahead = node().keys(NEW, OLD).start()) {
            assertThat(lacking.http().get("/readyz").expect(503).text())
                    .contains("announces the key " + NEW_ID, "other-keys");
            assertThatThrownBy(() -> lacking.keys(NEW).start())
                    .hasMessageContaining("is sealed with the key " + OLD_ID);

            Lake.namespace(stale.rootsCatalog(), "sales");
            JsonNode etl = ahead.root().run("principal create etl").json();
            ahead.http()
                    .bearing(ahead.token(etl))
                    .post(RealmKeyApi.MOUNT + "/retirements", "{'id':'%s','force':true}".formatted(OLD_ID))
                    .expect(403);
            stale.root().run("audit verify").json();
            stale.http().get("/readyz").expect(200);
            await().until(() -> stale.http().get("/metrics").text().contains("floegate_log_unwritten_reads 0.0"));

            Client underOldKey = stale.rootsCatalog();
            ahead.root().run("key retire %s --force", OLD_ID).json();
            underOldKey.get("/namespaces").expect(503);
            assertThat(stale.http().get("/readyz").expect(503).text()).contains(OLD_ID + " is retired");
            stale.stop();
            assertThat(ahead.root().run("audit verify").json().get("intact").asBoolean())
                    .isTrue();
        }
    }
}
