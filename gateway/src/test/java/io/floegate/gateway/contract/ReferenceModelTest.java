package io.floegate.gateway.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.Tap;
import org.junit.jupiter.api.Test;

/** The contract, against the ways of Iceberg's reference server. */
class ReferenceModelTest extends UpstreamContract {
    @Override
    void connect(Rig.Settings settings) {
        play(settings.tap());
    }

    static void play(Tap tap) {
        tap.on(
                ".*",
                request ->
                        Model.withKeys(Model.pass(tap, request, request.target().replace("%2E", "%1F")), "none"));
        tap.on("[^?]*%1F.*", request -> Answer.of(400, "<html>Suspicious Path Character MARKER</html>"));
        tap.on(
                "GET /v1/config",
                request -> Model.config(tap, request, "{}", "{'namespace-separator':'%2E'}")
                        .edit(config -> config.withArrayProperty("endpoints")
                                .add("GET v1/config")
                                .add("POST v1/oauth/tokens")));
    }

    @Test
    void anErrorInHtmlComesAsIcebergsError() {
        rig.tap().on("GET /v1/namespaces/odd", request -> Answer.of(400, "<html>MARKER</html>"));

        assertThat(root.get("/namespaces/odd").expect(400).message()).isEqualTo("The catalog 'prod' answered 400");
    }
}
