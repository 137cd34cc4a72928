package io.floegate.gateway.upstream;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.gateway.contract.PolarisModel;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Rig;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** What a caller is told when the gateway cannot log in to the upstream. */
class TokenRouteErrorTest {
    private static final String WRONG = "wrong MARKER/+";

    private final PolarisModel polaris = new PolarisModel();
    private final Rig rig = Rig.start(settings -> {
        polaris.connect(settings);
        settings.catalog()
                .put("auth", Map.of("type", "oauth2", "client-id", PolarisModel.CLIENT_ID, "client-secret", WRONG));
    });

    @AfterEach
    void stop() {
        rig.close();
    }

    @Test
    void theErrorsCodeAndDescriptionArePassedOn() {
        assertThat(message()).endsWith("answered 401, unauthorized_client: The client is not authorized");

        polaris.requireRealm("POLARIS");

        assertThat(message()).endsWith("answered 404, MissingOrInvalidRealm: Missing or invalid realm");
    }

    @Test
    void neitherTheLoginNorAPageThatIsNoErrorIsQuoted() {
        rig.tap()
                .on(
                        ".*/oauth/tokens",
                        request -> Answer.of(
                                400,
                                "{'error':'invalid_request','error_description':'%s in %s\\n%s'}"
                                        .formatted(WRONG, request.body(), "x".repeat(5000))));
        assertThat(message())
                .contains("invalid_request", "client_secret=[secret]")
                .doesNotContain("MARKER", PolarisModel.CLIENT_ID, "\n")
                .hasSizeLessThan(500);

        rig.tap().on(".*/oauth/tokens", request -> Answer.of(500, "<html>MARKER</html>"));
        assertThat(message()).endsWith("answered 500, without a token");
    }

    private String message() {
        return rig.root().catalog().get("/namespaces").expect(503).message();
    }
}
