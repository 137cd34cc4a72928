package io.floegate.gateway.cli.audit;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.archive.Archive;
import io.floegate.eventlog.reader.LogSource;
import io.floegate.eventlog.seal.RealmKey;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Lets a command read an archive in place of a gateway. */
final class ArchiveOption {
    @Option(
            names = "--archive",
            paramLabel = "FILE",
            description =
                    "Read this archive from 'audit export', with no gateway. With FLOEGATE_KEY set, its seals are checked.")
    @Nullable
    Path file;

    /** @param env may hold the realm key, and in {@code FLOEGATE_PREVIOUS_KEYS} older ones with spaces between them */
    LogSource open(Map<String, String> env) {
        String key = env.getOrDefault("FLOEGATE_KEY", "").strip();
        return Archive.open(
                requireNonNull(file),
                key.isEmpty() ? null : RealmKey.of(key),
                Stream.of(env.getOrDefault("FLOEGATE_PREVIOUS_KEYS", "").split("\\s+", -1))
                        .filter(old -> !old.isEmpty())
                        .map(RealmKey::of)
                        .toList());
    }
}
