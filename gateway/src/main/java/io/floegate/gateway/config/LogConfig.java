package io.floegate.gateway.config;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The part of a node's configuration that leads to its log. */
public record LogConfig(
        String realm, Path dataDir, @Nullable Secret key, List<Secret> otherKeys, GatewayConfig.Kafka kafka) {
    public static LogConfig of(GatewayConfig config) {
        return new LogConfig(config.realm(), config.dataDir(), config.key(), config.otherKeys(), config.kafka());
    }

    /** That of a node which was started without a file. */
    public static LogConfig embeddedIn(Path dataDir) {
        return new LogConfig("default", dataDir, null, List.of(), new GatewayConfig.Kafka(null, 0, Map.of()));
    }

    public boolean embedded() {
        return kafka.bootstrapServers() == null;
    }
}
