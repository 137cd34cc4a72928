package io.floegate.loadtests;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.floegate.loadtests.harness.Api;
import io.floegate.loadtests.harness.Product;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.util.Base64;
import java.util.Map;
import org.apache.iceberg.rest.ReferenceServer;
import org.junit.jupiter.api.Test;

/** The packaged product has all that the vendors' SDKs need: each gets as far as connecting, to a port on which nothing listens. */
class CloudSdksIT {
    @Test
    void eachSdkTriesToLogIn() throws Exception {
        Path dir = Product.newDirectory("sdks");
        String nowhere = "https://127.0.0.1:" + Api.freePort();
        byte[] secret = KeyPairGenerator.getInstance("RSA")
                .generateKeyPair()
                .getPrivate()
                .getEncoded();
        Path key = dir.resolve("google.json");
        new ObjectMapper()
                .writeValue(
                        key.toFile(),
                        Map.of(
                                "type",
                                "service_account",
                                "client_id",
                                "1",
                                "client_email",
                                "a@b.iam.gserviceaccount.com",
                                "private_key_id",
                                "1",
                                "token_uri",
                                nowhere,
                                "private_key",
                                "-----BEGIN PRIVATE KEY-----\n%s\n-----END PRIVATE KEY-----\n"
                                        .formatted(Base64.getEncoder().encodeToString(secret))));

        try (var upstream = new ReferenceServer(dir);
                var product = new Product(dir, """
                        catalogs:
                          google:
                            uri: %1$s
                            locations: [gs://lake/]
                            storage: {type: gcs, project-id: b, service-account: a@b.iam.gserviceaccount.com, credentials: '${file:%3$s}',
                              endpoint: '%2$s', sts-endpoint: '%2$s', iam-endpoint: '%2$s'}
                          azure:
                            uri: %1$s
                            warehouse: other
                            locations: ['abfss://lake@acme.dfs.core.windows.net/']
                            storage: {type: adls, tenant-id: t, client-id: c, client-secret: s, endpoint: '%2$s', authority: '%2$s'}
                        """.formatted(upstream.url(), nowhere, key))) {
            JsonNode checks = product.asRoot()
                    .api()
                    .call("POST", "/api/floegate/v1/doctor/checkup", "")
                    .required("checks");

            assertThat(checks.valueStream()
                            .filter(check -> check.get("check").asText().equals("store"))
                            .map(check -> check.get("message").asText()))
                    .hasSize(2)
                    .allMatch(message ->
                            message.matches(".*cannot be reached \\(the connection (was refused|failed)\\)"));
        }
    }
}
