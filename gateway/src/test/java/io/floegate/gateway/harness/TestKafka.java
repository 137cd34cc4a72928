package io.floegate.gateway.harness;

import io.floegate.eventlog.broker.EmbeddedBroker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** One real broker for the whole test JVM. Tests keep apart by their realms. */
public final class TestKafka {
    private static final Path SCRATCH = scratchRoot();
    private static final EmbeddedBroker BROKER = EmbeddedBroker.start(newDirectory("kafka"), 0);

    private TestKafka() {}

    public static String bootstrapServers() {
        return BROKER.bootstrapServers();
    }

    /** Under the build directory, so that cleaning removes it. */
    public static Path newDirectory(String label) {
        try {
            return Files.createTempDirectory(SCRATCH, label);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Path scratchRoot() {
        try {
            return Files.createDirectories(Path.of("target", "scratch").toAbsolutePath());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
