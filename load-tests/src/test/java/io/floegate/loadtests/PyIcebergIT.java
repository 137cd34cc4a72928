package io.floegate.loadtests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.loadtests.harness.Api;
import io.floegate.loadtests.harness.Product;
import io.floegate.loadtests.programs.PyIceberg;
import java.nio.file.Path;
import org.apache.iceberg.rest.ReferenceServer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("programs")
class PyIcebergIT {
    @Test
    void aRevokeStopsTheNextAppendAndTheAuditLogShowsBothAttempts() throws Exception {
        Path dir = Product.newDirectory("pyiceberg");
        try (var upstream = new ReferenceServer(dir);
                var product = new Product(dir, upstream.url(), "200ms")) {
            Api.Credentials etl = product.asRoot().createPrincipal("etl");
            product.cli(
                    "grant",
                    "NAMESPACE_CREATE,TABLE_CREATE,TABLE_READ_DATA,TABLE_WRITE_DATA",
                    "--on",
                    "lake",
                    "--to",
                    "etl");

            JsonNode first = PyIceberg.orders(dir, product, Product.CATALOG, etl, "create");
            product.cli("revoke", "TABLE_WRITE_DATA", "--on", "lake", "--from", "etl");
            JsonNode second = PyIceberg.orders(dir, product, Product.CATALOG, etl, "append");

            assertThat(first.get("refusal").isNull()).as(first.toString()).isTrue();
            assertThat(first.get("ids")).hasToString("[1,2,3]");
            assertThat(second.get("refusal").asText()).contains("TABLE_ADD_SNAPSHOT");
            assertThat(second.get("ids")).hasToString("[1,2,3]");

            JsonNode commits = Api.parse(product.cli("audit", "log", "--kind", "commit", "--json"))
                    .get("events");
            assertThat(commits)
                    .extracting(entry -> tuple(
                            entry.get("principal").asText(),
                            entry.get("object").asText(),
                            entry.get("outcome").asText()))
                    .containsExactly(
                            tuple("etl", "lake.sales.orders", "committed"),
                            tuple("etl", "lake.sales.orders", "denied"));
            assertThat(commits.get(0).get("table-uuid")).isEqualTo(first.get("uuid"));
            assertThat(commits.get(0).get("new-metadata-location")).isEqualTo(second.get("metadata-location"));
        }
    }
}
