package io.floegate.gateway.harness;

import io.floegate.eventlog.broker.EmbeddedBroker;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.kafka.Topic;
import io.floegate.eventlog.seal.RealmKey;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;

/** One real broker for the whole test JVM. Tests keep apart by their realms. */
public final class TestKafka {
    private static final Path SCRATCH = scratchRoot();
    private static final EmbeddedBroker BROKER = EmbeddedBroker.start(newDirectory("kafka"), 0);

    private TestKafka() {}

    public static String bootstrapServers() {
        return BROKER.bootstrapServers();
    }

    /**
     * Makes a realm's topics ahead of its first node, in one call, with two partitions for activity and unsynced. A node
     * makes 18 that are synced at each write, which costs a second, and is left to the tests of a whole deployment.
     */
    public static void createSmallTopics(String realm) {
        var names = new LogSettings(realm, bootstrapServers(), RealmKey.of(Rig.KEY));
        List<NewTopic> topics = Stream.of(Topic.values())
                .map(topic -> new NewTopic(
                                names.nameOf(topic), topic == Topic.ACTIVITY || topic == Topic.READS ? 2 : 1, (short) 1)
                        .configs(Map.of("retention.ms", "-1", "flush.messages", String.valueOf(Long.MAX_VALUE))))
                .toList();
        try (Admin admin =
                Admin.create(Map.of("bootstrap.servers", bootstrapServers(), "enable.metrics.push", false))) {
            admin.createTopics(topics)
                    .all()
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
        }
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
