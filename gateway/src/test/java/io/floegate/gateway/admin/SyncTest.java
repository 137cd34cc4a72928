package io.floegate.gateway.admin;

import static io.floegate.eventlog.model.Privilege.CATALOG_MANAGE_ACCESS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import org.junit.jupiter.api.Test;

class SyncTest {
    @Test
    void aManagersSyncFindsWhatWasMadeBehindTheGatewaysBackAndTellsHowItEnded() {
        try (Rig rig = Rig.start(settings -> {})) {
            ObjectPath sales = Lake.namespace(rig.direct(), "sales");
            ObjectPath orders = Lake.table(rig.direct(), sales, "orders");
            User bob = rig.user("bob");
            Cli cli = Cli.as(bob);
            assertThat(cli.run("catalog sync prod").err()).contains("does not exist");
            rig.allow(bob, CATALOG_MANAGE_ACCESS, sales);
            assertThat(cli.run("catalog sync prod").status()).isOne();
            assertThat(cli.run("catalog sync").err()).contains("You manage no catalog");
            Admin.of(bob).own().get("/syncs?catalog=prod").expect(403);
            assertThat(rig.state().bindings().at(orders)).isEmpty();

            rig.allow(bob, CATALOG_MANAGE_ACCESS, Lake.CATALOG);
            JsonNode run = cli.run("catalog sync").json().at("/syncs/0");
            assertThat(run.get("state").asText()).isEqualTo("done");
            assertThat(run.get("objects").asInt()).isOne();
            assertThat(rig.state().bindings().at(orders)).isPresent();

            rig.tap().on("GET /v1/namespaces", request -> Answer.error(500, "Broken", "broken"));
            Cli.Result failed = cli.run("catalog sync prod");
            assertThat(failed.status()).isEqualTo(2);
            assertThat(failed.out()).contains("answered 500");
        }
    }
}
