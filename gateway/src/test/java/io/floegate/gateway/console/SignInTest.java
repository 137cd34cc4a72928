package io.floegate.gateway.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.LocalIssuer;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.http.Percent;
import java.net.URI;
import java.util.Base64;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The gateway's part in signing in at a provider, for a client that has a secret. */
class SignInTest {
    private static final String SECRET = "client-secret-MARKER";

    @Test
    void theSecretGoesOnlyToTheProviderAndItsFailuresAreNamed() {
        try (var corp = new LocalIssuer();
                Rig rig = Rig.start(settings -> settings.node()
                        .putAll(Map.of(
                                "public-url",
                                "https://lake.example.com/gate/",
                                "identity-providers",
                                Map.of(
                                        "corp",
                                        corp.settings(Map.of(
                                                "console-client-id", "console", "console-client-secret", SECRET))))))) {
            Client console = rig.anonymous().under("/console");
            String begin = "{'provider':'corp','state':'a&b','challenge':'c'}";
            String basic = Base64.getEncoder().encodeToString(("console:" + SECRET).getBytes(UTF_8));

            URI url = URI.create(console.post("/authorization", begin)
                    .expect(200)
                    .json()
                    .get("url")
                    .asText());
            Answer refused = console.post("/token", "{'provider':'corp','code':'made-up','verifier':'v'}")
                    .expect(401);

            assertThat(Percent.decodeForm(url.getRawQuery()))
                    .containsEntry("state", "a&b")
                    .containsEntry("redirect_uri", "https://lake.example.com/gate/console/")
                    .doesNotContainValue(SECRET);
            assertThat(corp.server().seen("POST /token").get(0).headers().get("Authorization"))
                    .isEqualTo("Basic " + basic);
            assertThat(refused.text()).contains("invalid_grant").doesNotContain(SECRET, basic);
            assertThat(console.post("/token", "{'provider':'other'}")
                            .expect(400)
                            .message())
                    .contains("[corp]");
            corp.breakDown();
            for (int attempt = 0; attempt < 10; attempt++) {
                assertThat(console.post("/authorization", begin).expect(503).message())
                        .contains("'corp' is unavailable");
            }
        }
    }
}
