package io.floegate.gateway.server;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Rig;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Catalogs come, change and go while the node runs. */
class ReloadsTest {
    @Test
    void aReloadAdoptsTheCatalogsAndIsAnEventWhileABadOneChangesNothing() {
        var file = new AtomicReference<Rig.Settings>();
        try (Rig rig = Rig.start(file::set)) {
            Cli root = Cli.as(rig.root());
            Client http = rig.root().http();
            Rig.Settings settings = file.get();
            settings.catalogs().put("more", Map.of("url", rig.tap().uri().toString()));
            assertThat(root.run("catalog reload").err()).contains("did you mean uri");

            settings.catalogs().put("more", Map.of("uri", rig.tap().uri().toString()));
            settings.catalog().put("read-only", "true");
            assertThat(Cli.as(rig.user("stranger")).run("catalog reload").status())
                    .isEqualTo(1);
            http.get("/v1/more/namespaces").expect(404);
            assertThat(root.run("catalog reload").json())
                    .isEqualTo(Answer.of(200, "{'added':['more'],'changed':['prod'],'removed':[]}")
                            .json());

            IntStream.range(0, 8)
                    .parallel()
                    .forEach(i -> http.get("/v1/more/namespaces").expect(200));
            assertThat(http.post("/v1/prod/namespaces", "{'namespace':['a']}")
                            .expect(403)
                            .message())
                    .contains("read-only");
            assertThat(root.run("catalog list").json().findValuesAsText("name")).containsExactly("more", "prod");

            settings.catalogs().remove("more");
            root.run("catalog reload").json();
            http.get("/v1/more/namespaces").expect(404);

            settings.node().put("tokens", Map.of("lifetime", "1m"));
            assertThat(root.run("catalog reload").err()).contains("take a restart");
            assertThat(root.run("audit log --kind admin --principal root")
                            .json()
                            .findValuesAsText("event"))
                    .filteredOn("catalogs-reloaded"::equals)
                    .hasSize(2);
        }
    }
}
