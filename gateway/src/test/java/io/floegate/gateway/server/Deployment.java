package io.floegate.gateway.server;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.gateway.config.ConfigFile;
import io.floegate.gateway.harness.Answer;
import io.floegate.gateway.harness.Cli;
import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.harness.TestClock;
import io.floegate.gateway.harness.TestKafka;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.yaml.snakeyaml.Yaml;

/** One node as an operator has it: a configuration file, a data directory and the command line. */
final class Deployment implements AutoCloseable {
    final Map<String, Object> settings = new HashMap<>();
    final Path dir = TestKafka.newDirectory("deployment");
    final TestClock clock = new TestClock();
    private Gateway node;

    /** On the embedded broker, until {@link #on} says otherwise. */
    Deployment(String realm, URI catalog) {
        settings.putAll(Map.of(
                "realm",
                realm,
                "listen",
                "127.0.0.1:0",
                "max-staleness",
                "10ms",
                "data-dir",
                dir.resolve("data").toString(),
                "catalogs",
                Map.of(Rig.CATALOG, Map.of("uri", catalog.toString()))));
    }

    Deployment on(String bootstrapServers, Map<String, String> properties) {
        settings.put("kafka", Map.of("bootstrap-servers", bootstrapServers, "properties", properties));
        settings.putIfAbsent("key", Rig.KEY);
        return this;
    }

    Deployment onSharedKafka() {
        return on(TestKafka.bootstrapServers(), Map.of());
    }

    Deployment keys(String key, String... others) {
        settings.putAll(Map.of("key", key, "other-keys", List.of(others)));
        return this;
    }

    Path file() {
        try {
            return Files.writeString(dir.resolve("floegate.yaml"), new Yaml().dump(settings));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Stops the node first, if it runs. */
    Deployment start() {
        stop();
        Path file = file();
        node = Gateway.start(() -> ConfigFile.load(file, Map.of("FLOEGATE_ROOT_SECRET", Rig.ROOT_SECRET)), clock);
        return this;
    }

    Client http() {
        return Client.to(node.url());
    }

    Answer logIn(String id, String secret) {
        return http().logIn(id, secret);
    }

    String token(String id, String secret) {
        return logIn(id, secret).expect(200).json().get("access_token").asText();
    }

    /** @param created what {@code principal create} printed */
    String token(JsonNode created) {
        return token(
                created.findValue("clientId").asText(),
                created.findValue("clientSecret").asText());
    }

    Client catalog(String token) {
        return http().bearing(token).under("/v1/" + Rig.CATALOG);
    }

    Client rootsCatalog() {
        return catalog(token("root", Rig.ROOT_SECRET));
    }

    Cli root() {
        return root(Rig.ROOT_SECRET);
    }

    Cli root(String secret) {
        return new Cli(Map.of(
                "FLOEGATE_URL", node.url().toString(), "FLOEGATE_CLIENT_ID", "root", "FLOEGATE_CLIENT_SECRET", secret));
    }

    /** A command that goes to the log itself. */
    Cli.Result maintain(String line) {
        return new Cli(Map.of()).run("%s --config %s", line, file());
    }

    @Override
    public void close() {
        stop();
    }

    void stop() {
        if (node != null) {
            node.close();
            node = null;
        }
    }
}
