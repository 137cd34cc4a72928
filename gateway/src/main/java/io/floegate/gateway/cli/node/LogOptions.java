package io.floegate.gateway.cli.node;

import io.floegate.gateway.cli.client.Failure;
import io.floegate.gateway.config.ConfigFile;
import io.floegate.gateway.config.LogConfig;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Leads a command to the log itself, by a node's configuration. */
final class LogOptions {
    @Option(
            names = "--config",
            paramLabel = "FILE",
            description = "A node's configuration, for its realm, keys and Kafka.")
    @Nullable
    Path file;

    @Option(
            names = "--data-dir",
            paramLabel = "DIR",
            description = "For a node that has no configuration file. Default: ./floegate-data.")
    @Nullable
    Path dataDir;

    LogConfig read(Map<String, String> env) {
        if (file != null && dataDir != null) {
            throw new Failure("Give either --config or --data-dir");
        }
        return file != null
                ? LogConfig.of(ConfigFile.load(file, env))
                : LogConfig.embeddedIn(Objects.requireNonNullElse(dataDir, Path.of("floegate-data")));
    }
}
