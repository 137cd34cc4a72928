package io.floegate.gateway.console;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Rig;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the console serves to somebody who has not signed in. */
class PagesTest {
    private final Client anybody = Rig.shared().anonymous();

    @Test
    void everyViewGetsThePageUnderAPolicyThatAllowsOnlyTheGatewaysOwnFiles() {
        Answer page = anybody.get("/console/object?on=prod").expect(200);

        assertThat(page.text()).isEqualTo(anybody.get("/console/").text());
        assertThat(page.header("Content-Type")).startsWith("text/html");
        assertThat(page.header("Content-Security-Policy"))
                .contains("default-src 'none'", "frame-ancestors 'none'", "require-trusted-types-for 'script'")
                .doesNotContain("unsafe", "*", "http", "data:");
        assertThat(anybody.get("/console").expect(302).header("Location")).isEqualTo("console/");
    }

    @Test
    void aFileThatTheBrowserHasIsNotSentAgain() {
        Answer script = anybody.get("/console/lib/dom.js").expect(200);

        assertThat(anybody.with("If-None-Match", script.header("ETag"))
                        .get("/console/lib/dom.js")
                        .expect(304)
                        .text())
                .isEmpty();
        anybody.with("If-None-Match", script.header("ETag"))
                .get("/console/main.js")
                .expect(200);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "Pages.class",
                "jsconfig.json",
                "../admin/openapi.yaml",
                "%2e%2e/admin/openapi.yaml",
                "lib",
                "object/x"
            })
    void nothingElseOnTheClassPathIsServed(String name) {
        anybody.get("/console/" + name).expect(404);
    }
}
