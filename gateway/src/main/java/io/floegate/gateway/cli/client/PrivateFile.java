package io.floegate.gateway.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.Internal;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;

/** Saves a file for its owner's eyes only, whole or not at all. */
@Internal
public final class PrivateFile {
    private PrivateFile() {}

    public static void save(Path file, String content) throws IOException {
        save(file, new ByteArrayInputStream(content.getBytes(UTF_8)));
    }

    public static void save(Path file, InputStream content) throws IOException {
        // Where files have modes, a temporary file starts as 0600.
        Path draft = Files.createTempFile(requireNonNull(file.toAbsolutePath().getParent()), "floegate", ".tmp");
        try {
            try (OutputStream out = Files.newOutputStream(draft)) {
                content.transferTo(out);
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
