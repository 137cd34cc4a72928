package io.floegate.eventlog.broker;

import io.floegate.eventlog.Internal;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Finds a full disk before a start does. Kafka and RocksDB write through memory maps, where a full disk shows as a fault of
 * the JVM that names neither the disk nor the directory.
 */
@Internal
public final class DiskSpace {
    private static final long NEEDED_BYTES = 16 << 20;
    private static final int PROBE_BYTES = 1 << 20;

    private DiskSpace() {}

    /** Makes the directory if it is missing, and fails with the cause unless there is room in it. */
    public static void require(Path dir) {
        require(dir, NEEDED_BYTES);
    }

    static void require(Path dir, long neededBytes) {
        Path probe = dir.resolve("space.probe");
        try {
            Files.createDirectories(dir);
            long free = Files.getFileStore(dir).getUsableSpace();
            if (free < neededBytes) {
                throw new IOException("the disk is full, with %d KiB free where a start needs %d MiB"
                        .formatted(free >> 10, neededBytes >> 20));
            }
            // A quota, or the lack of inodes, shows only in a write.
            try {
                Files.write(probe, new byte[PROBE_BYTES]);
            } finally {
                Files.deleteIfExists(probe);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(
                    "Cannot write to %s: %s. Make room there, or choose another data-dir."
                            .formatted(dir, e.getClass() == IOException.class ? e.getMessage() : e),
                    e);
        }
    }
}
