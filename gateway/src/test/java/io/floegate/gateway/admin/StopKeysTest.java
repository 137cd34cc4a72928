package io.floegate.gateway.admin;

import static io.floegate.eventlog.model.Privilege.TABLE_READ_DATA;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Minio;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.User;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("programs")
class StopKeysTest {
    @Test
    void aStopListsTheKeysUnderItUntilTheyEnd() {
        try (Rig rig = Minio.rig("sts")) {
            Client root = rig.root().catalog();
            ObjectPath orders = Lake.table(root, Lake.namespace(root, "sales"), "orders");
            User etl = rig.user("etl");
            User other = rig.user("other");
            rig.allow(etl, TABLE_READ_DATA, orders);
            rig.allow(other, TABLE_READ_DATA, orders);
            JsonNode ofJob = keys(etl.catalog().with("X-Floegate-Job", "nightly"), orders);
            JsonNode ofLogin = keys(etl.catalog(), orders);
            keys(other.catalog(), orders);
            Cli admin = Cli.as(rig.root());

            assertThat(admin.run("stop --job nightly").json().get("keys"))
                    .singleElement()
                    .satisfies(out -> {
                        assertThat(out.get("table").asText()).isEqualTo(orders.toString());
                        assertThat(out.get("privileges")).map(JsonNode::asText).containsExactly("TABLE_READ_DATA");
                        assertThat(out.get("keyId")).isEqualTo(ofJob.get("s3.access-key-id"));
                        assertThat(Instant.parse(out.get("expiresAt").asText()).toEpochMilli())
                                .isEqualTo(ofJob.get("s3.session-token-expires-at-ms")
                                        .asLong());
                    });
            assertThat(Cli.as(other).run("stop --job nightly").json().get("keys"))
                    .isEmpty();
            assertThat(admin.run("stop --principal %s", etl.name()).json().findValues("keyId"))
                    .containsExactlyInAnyOrder(ofJob.get("s3.access-key-id"), ofLogin.get("s3.access-key-id"));

            rig.clock().skip(Duration.ofMinutes(16));
            assertThat(admin.run("stop --principal %s", etl.name()).json().get("keys"))
                    .isEmpty();
        }
    }

    private static JsonNode keys(Client client, ObjectPath table) {
        return client.get(Lake.url(table) + "/credentials").expect(200).json().at("/storage-credentials/0/config");
    }
}
