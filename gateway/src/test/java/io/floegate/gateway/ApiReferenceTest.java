package io.floegate.gateway;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.floegate.gateway.harness.Manual;
import io.floegate.gateway.harness.Rig;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.yaml.snakeyaml.Yaml;

/** Generates {@code docs/api.md} from the OpenAPI description, which it fetches as a client does. */
class ApiReferenceTest {
    @Test
    void thePageMatchesTheServedDescription() throws IOException {
        Object served = new Yaml()
                .load(Rig.shared()
                        .root()
                        .http()
                        .get("/api/floegate/v1/openapi.yaml")
                        .expect(200)
                        .text());
        JsonNode description = new ObjectMapper().valueToTree(served);

        Manual.assertGenerated(
                "api.md", "the OpenAPI description that the gateway serves", OpenApiPage.render(description));
    }
}
