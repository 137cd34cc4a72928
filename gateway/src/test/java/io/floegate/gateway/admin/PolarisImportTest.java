package io.floegate.gateway.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Lake;
import io.floegate.gateway.harness.Rig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Another gateway stands in for Polaris, whose management API and token route it serves. */
class PolarisImportTest {
    @Test
    void anImportedPrincipalKeepsItsLoginAndItsRights(@TempDir Path directory) throws IOException {
        try (Rig old = Rig.start(settings -> {});
                Rig rig = Rig.start(settings -> settings.catalog().put("flavor", "polaris"))) {
            ObjectPath sales = Lake.CATALOG.child(Kind.NAMESPACE, "sales");
            Stream.of(old, rig).forEach(one -> Lake.table(one.direct(), Lake.create(one.direct(), sales), "orders"));
            Cli theirs = Cli.as(old.root());
            JsonNode login = theirs.run("principal create etl").json().get("credentials");
            Stream.of(
                            "role create loaders",
                            "role assign loaders etl",
                            "grant TABLE_READ_DATA --on prod.sales.orders --to loaders")
                    .forEach(command -> theirs.run("%s", command).json());
            String id = login.get("clientId").asText();
            String secret = login.get("clientSecret").asText();

            JsonNode file = new Cli(Map.of("POLARIS_CLIENT_ID", "root", "POLARIS_CLIENT_SECRET", Rig.ROOT_SECRET))
                    .run("import polaris %s/api/catalog", old.url())
                    .json();
            assertThat(file.toString()).contains(id).doesNotContain(secret);
            assertThat(new Cli(Map.of("POLARIS_CLIENT_ID", "root", "POLARIS_CLIENT_SECRET", Rig.ROOT_SECRET))
                            .run("import polaris %s --catalog prod=lake --catalog test=lake", old.url())
                            .err())
                    .contains("would merge their roles");
            Cli.as(rig.root())
                    .run("apply %s", Files.writeString(directory.resolve("access.yaml"), file.toString()))
                    .json();
            Function<String, Answer> logIn = tried -> rig.anonymous().logIn(id, tried);

            rig.tap().on("POST /v1/oauth/tokens", request -> Answer.of(200, "{'access_token':'for-anybody'}"));
            assertThat(logIn.apply("a guess").expect(503).message()).contains("takes any secret");
            rig.tap().on("POST /v1/oauth/tokens", request -> Answer.of(500, "{}"));
            logIn.apply(secret).expect(503);
            rig.tap()
                    .on(
                            "POST /v1/oauth/tokens",
                            request -> old.anonymous()
                                    .sendBytes(
                                            "POST",
                                            "/api/catalog/v1/oauth/tokens",
                                            request.body().getBytes(UTF_8)));
            logIn.apply("a guess").expect(401);
            logIn.apply(secret).expect(200);

            rig.tap().reset();
            logIn.apply("a guess").expect(401);
            Client etl =
                    rig.anonymous().bearing(rig.logIn(id, secret)).under("/v1/prod/namespaces/sales/tables/orders");
            assertThat(rig.tap().seen("POST /v1/oauth/tokens")).isEmpty();
            etl.get("").expect(200);
            etl.post("", Lake.commit(Lake.SET_PROPERTY)).expect(403);
            assertThat(rig.state().principals().toString()).doesNotContain(secret);
        }
    }
}
