package io.floegate.projections.activity;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.floegate.eventlog.kafka.Topic;
import io.floegate.eventlog.reader.PartitionCheck;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.kafka.common.utils.Bytes;
import org.apache.kafka.streams.state.KeyValueStore;

/**
 * The tips of a partition's chains, in its store. They are saved after the record's index, or a crash in between would
 * make the record look like a repeat.
 */
final class ChainMemory implements PartitionCheck.Memory {
    private final KeyValueStore<Bytes, byte[]> store;
    private final Topic topic;
    private final Map<Bytes, byte[]> unsaved = new LinkedHashMap<>();

    ChainMemory(KeyValueStore<Bytes, byte[]> store, Topic topic) {
        this.store = store;
        this.topic = topic;
    }

    @Override
    public Optional<PartitionCheck.Tip> tipOf(String writer) {
        return Optional.ofNullable(store.get(Keys.TIP.of(topic, writer))).map(value -> {
            String[] parts = new String(value, UTF_8).split(" ", 2);
            return new PartitionCheck.Tip(Long.parseLong(parts[0]), Set.of(parts[1].split(" ", -1)));
        });
    }

    @Override
    public Instant latest() {
        return Instant.ofEpochMilli(Keys.numberAt(store, Keys.LATEST.of(topic)));
    }

    @Override
    public void remember(String writer, PartitionCheck.Tip tip, Instant latest) {
        unsaved.put(Keys.LATEST.of(topic), Keys.bytes(latest.toEpochMilli()));
        unsaved.put(
                Keys.TIP.of(topic, writer), (tip.sequence() + " " + String.join(" ", tip.digests())).getBytes(UTF_8));
    }

    void save() {
        unsaved.forEach(store::put);
    }
}
