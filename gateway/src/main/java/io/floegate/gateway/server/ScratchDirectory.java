package io.floegate.gateway.server;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;
import org.slf4j.LoggerFactory;

/** A temporary directory, which is deleted with all that it holds. */
public record ScratchDirectory(Path path) implements AutoCloseable {
    public static ScratchDirectory create(String purpose) {
        try {
            return new ScratchDirectory(Files.createTempDirectory("floegate-" + purpose));
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot make a temporary directory: " + e, e);
        }
    }

    /** What cannot be deleted stays: that must not cost the result of the work, such as a secret that is shown once. */
    @Override
    public void close() {
        try (Stream<Path> all = Files.walk(path)) {
            all.sorted(Comparator.reverseOrder()).forEach(file -> file.toFile().delete());
        } catch (IOException | UncheckedIOException e) {
            LoggerFactory.getLogger(ScratchDirectory.class).warn("Cannot delete {}: {}", path, e.toString());
        }
    }
}
