package io.floegate.eventlog.reader;

import com.fasterxml.jackson.databind.ObjectReader;
import io.floegate.eventlog.chain.Keyring;
import io.floegate.eventlog.event.ActivityEvent;
import io.floegate.eventlog.journal.JournalRecord;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.kafka.Pulse;
import io.floegate.eventlog.kafka.Topic;
import io.floegate.eventlog.seal.Digests;
import io.floegate.eventlog.seal.Envelope;
import java.io.IOException;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecord;

/** Checks the seals and the writers' chains of one partition of the activity or reads topic, fed in order. */
final class PartitionCheck {
    /** The records at a chain's highest sequence number. There are several if a failed send arrived after all. */
    private record Tip(long sequence, Set<String> digests) {}

    private final LogSettings settings;
    private final Topic topic;
    private final Keyring keys;
    private final ObjectReader json;
    private final boolean midway;
    private final Map<String, Tip> tipsByWriter = new HashMap<>();
    private Instant latest = Instant.MIN;
    private long skipped;
    private long breaks;

    /** @param midway whether the partition's first records, and so the starts of chains, have expired or are passed over */
    PartitionCheck(LogSettings settings, Topic topic, Keyring keys, ObjectReader json, boolean midway) {
        this.settings = settings;
        this.topic = topic;
        this.keys = keys;
        this.json = json;
        this.midway = midway;
    }

    /** The record's events, or none if it fails a check or repeats an earlier one. */
    List<ActivityEvent> accept(ConsumerRecord<byte[], byte[]> stored) {
        Envelope envelope = Envelope.parse(stored.value()).orElse(null);
        byte[] body = envelope == null ? null : settings.open(topic, envelope).orElse(null);
        if (stored.key() == null || envelope == null || body == null) {
            return skip();
        }
        if (Pulse.isPulse(body)) {
            return List.of();
        }
        JournalRecord record;
        try {
            record = json.readValue(body);
        } catch (IOException e) {
            return skip();
        }
        if (record.v() != JournalRecord.VERSION || record.partition() != stored.partition()) {
            return skip();
        }
        // Whoever holds a retired key can backdate a record, but cannot put it before the records already there.
        Instant time = record.time().isAfter(latest) ? record.time() : latest;
        if (!keys.vouches(envelope.keyId(), time)) {
            return skip();
        }
        latest = time;
        return link(record, Digests.of(stored.value()));
    }

    private List<ActivityEvent> link(JournalRecord record, String digest) {
        Tip tip = tipsByWriter.get(record.writer());
        if (tip != null && record.sequence() < tip.sequence()) {
            return skip();
        }
        if (tip == null || record.sequence() > tip.sequence()) {
            boolean follows = tip == null
                    ? record.sequence() == 1 || midway
                    : tip.digests().contains(record.previous());
            breaks += follows ? 0 : 1;
            tip = new Tip(record.sequence(), new HashSet<>());
            tipsByWriter.put(record.writer(), tip);
        }
        return tip.digests().add(digest) ? Objects.requireNonNullElse(record.events(), List.of()) : List.of();
    }

    private List<ActivityEvent> skip() {
        skipped++;
        return List.of();
    }

    ReadReport report() {
        return new ReadReport(skipped, breaks);
    }
}
