package io.floegate.gateway.admin;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.Tap;
import io.floegate.gateway.harness.User;
import java.net.URI;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** A catalog's name is pinned to its upstream. */
class ManifestTest {
    @Test
    void aNameThatPointsElsewhereIsRefusedUntilItIsAcceptedAndThenHasNoneOfTheOldTableGrants() {
        try (Rig rig = Rig.start(settings ->
                        settings.catalog().put("auth", Map.of("type", "bearer", "token", "upstream-MARKER")));
                Tap mirror = new Tap(rig.tap().uri());
                Tap copy = new Tap(rig.tap().uri())) {
            Client root = rig.root().catalog();
            ObjectPath orders = Lake.table(root, Lake.namespace(root, "sales"), "orders");
            User bob = rig.user("bob");
            rig.allow(bob, Privilege.TABLE_READ_DATA, orders);
            URI moved = rig.addNode(catalog -> catalog.put("uri", mirror.uri().toString()))
                    .url();
            URI repointed = rig.addNode(catalog -> catalog.put("uri", copy.uri().toString()))
                    .url();
            Function<URI, Answer> load =
                    node -> Client.to(node).bearing(bob.token()).get("/v1/prod" + Lake.url(orders));

            assertThat(load.apply(moved).expect(503).message()).contains("floegate catalog accept prod");
            assertThat(mirror.seen(".*")).isEmpty();
            assertThat(Client.to(moved)
                            .bearing(bob.token())
                            .post("/v1/prod" + Lake.url(orders) + "/sign", "{}")
                            .status())
                    .isEqualTo(503);
            Cli.Result manifest = rootAt(moved).run("catalog manifest prod");
            assertThat(manifest.status()).isEqualTo(1);
            assertThat(manifest.out()).contains("uriHash", "a bearer token").doesNotContain("MARKER", "127.0.0.1");
            assertThat(Cli.as(bob).run("catalog accept prod").status()).isEqualTo(1);

            rootAt(moved).run("catalog accept prod --same-tables").json();
            load.apply(moved).expect(200);
            load.apply(rig.url()).expect(503);

            // Even a copy whose tables have the same UUIDs.
            rootAt(repointed).run("catalog accept prod").json();
            Client.to(repointed)
                    .bearing(rig.root().token())
                    .get("/v1/prod" + Lake.url(orders))
                    .expect(200);
            load.apply(repointed).expect(404);
        }
    }

    private static Cli rootAt(URI node) {
        return new Cli(Map.of(
                "FLOEGATE_URL",
                node.toString(),
                "FLOEGATE_CLIENT_ID",
                "root",
                "FLOEGATE_CLIENT_SECRET",
                Rig.ROOT_SECRET));
    }
}
