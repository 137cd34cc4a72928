package io.floegate.loadtests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.loadtests.harness.Api;
import io.floegate.loadtests.harness.Product;
import io.floegate.loadtests.programs.Nessie;
import io.floegate.loadtests.programs.ObjectStore;
import io.floegate.loadtests.programs.RecordingRelay;
import io.floegate.loadtests.programs.RecordingRelay.Call;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("programs")
class NessieIT {
    private static final String GATEWAY = """
            catalogs:
              lake:
                flavor: nessie
                uri: %s/iceberg
                auth: {type: signed-jwt, audience: nessie}
            """;
    private static final String OIDC = """
            nessie.server.authentication.enabled=true
            quarkus.oidc.auth-server-url=%s
            quarkus.oidc.client-id=nessie
            quarkus.oidc.token.audience=nessie
            """;
    private static final String HISTORY = "/api/v2/trees/main/history";
    private static final String TABLES = "/v1/lake/namespaces/sales/tables";

    @Test
    void nessieVerifiesShortTokensFromThePublishedKeysAndLogsTheEndUser() throws Exception {
        Path dir = Product.newDirectory("nessie");
        int port = Api.freePort();
        try (var store = ObjectStore.minio(dir);
                var relay = new RecordingRelay(Api.at(port).url());
                var product = new Product(dir, GATEWAY.formatted(relay.url()));
                var nessie = new Nessie(
                        dir, port, store, OIDC.formatted(product.api().url()))) {
            Api alice = user(product, "alice");
            Api bob = user(product, "bob");

            alice.call("POST", "/v1/lake/namespaces", "{\"namespace\": [\"sales\"]}");
            alice.call("POST", TABLES, """
                    {"name": "orders", "stage-create": false, "schema": {"type": "struct", "schema-id": 0, "fields": [
                      {"id": 1, "name": "id", "type": "long", "required": true}]}}""");
            JsonNode committed = bob.call("POST", TABLES + "/orders", """
                    {"requirements": [], "updates": [{"action": "set-properties", "updates": {"team": "sales"}}]}""");

            String file = committed.required("metadata-location").asText();
            assertThat(file)
                    .startsWith("s3://")
                    .isEqualTo(bob.call("GET", TABLES + "/orders", "")
                            .required("metadata-location")
                            .asText());
            assertThat(committed.toString()).doesNotContain("http:");
            assertThat(product.cli("catalog", "manifest", Product.CATALOG)).contains("main");

            List<Call> calls = relay.calls();
            assertThat(calls).isNotEmpty().allSatisfy(call -> {
                Instant expiry = Instant.ofEpochSecond(
                        claims(token(call)).required("exp").asLong());
                assertThat(expiry).isBetween(call.time(), call.time().plusSeconds(60));
            });

            Api direct = nessie.api();
            String token = token(calls.get(calls.size() - 1));
            JsonNode log = direct.withToken(token).call("GET", HISTORY, "").required("logEntries");
            assertThat(log)
                    .extracting(
                            entry -> entry.requiredAt("/commitMeta/committer").asText())
                    .containsExactly("bob", "alice", "alice");

            assertThat(direct.statusOf(HISTORY)).isEqualTo(401);
            assertThat(direct.statusOf("/iceberg/v1/config")).isEqualTo(401);
            assertThat(direct.withToken(renamed(token)).statusOf(HISTORY)).isEqualTo(401);
            assertThat(direct.withToken(alice.token()).statusOf(HISTORY))
                    .as("a client's own token is no way around the gateway")
                    .isEqualTo(401);
        }
    }

    private static Api user(Product product, String name) throws Exception {
        Api.Credentials credentials = product.asRoot().createPrincipal(name);
        product.cli("grant", "ddl", "--on", Product.CATALOG, "--to", name);
        return product.api().loggedIn(credentials);
    }

    private static String token(Call call) {
        assertThat(call.authorization()).as(call.path()).startsWith("Bearer ");
        return call.authorization().substring("Bearer ".length());
    }

    private static JsonNode claims(String token) {
        return Api.parse(new String(Base64.getUrlDecoder().decode(token.split("\\.", 3)[1]), UTF_8));
    }

    /** With another user's name under the old signature. */
    private static String renamed(String token) {
        String[] parts = token.split("\\.", 3);
        var claims = (ObjectNode) claims(token);
        byte[] changed = claims.put("preferred_username", "carol").toString().getBytes(UTF_8);
        return parts[0] + "." + Base64.getUrlEncoder().withoutPadding().encodeToString(changed) + "." + parts[2];
    }
}
