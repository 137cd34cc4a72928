package io.floegate.eventlog.reader;

import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.kafka.Topic;
import io.floegate.eventlog.seal.Envelope;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;

/** Tells whether some node still writes with a key. */
public final class KeyUse {
    private KeyUse() {}

    /** Blocks. A record counts only if its seal is right, so a stranger cannot keep a key in use. */
    public static boolean sealedSince(LogSettings settings, String keyId, Instant time) {
        var found = new AtomicBoolean();
        try (var source = new KafkaSource(settings)) {
            for (Topic topic : List.of(Topic.ACTIVITY, Topic.READS)) {
                for (Extent extent : source.extents(topic)) {
                    source.scan(
                            topic,
                            source.since(topic, extent, time),
                            stored -> Envelope.parse(stored.value())
                                    .filter(envelope -> envelope.keyId().equals(keyId))
                                    .flatMap(envelope -> settings.open(topic, envelope))
                                    .ifPresent(body -> found.set(true)));
                }
            }
        }
        return found.get();
    }
}
