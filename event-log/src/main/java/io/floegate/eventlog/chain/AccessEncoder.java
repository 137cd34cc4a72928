package io.floegate.eventlog.chain;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.Change;
import io.floegate.eventlog.event.EventJson;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.kafka.Topic;
import io.floegate.eventlog.seal.Digests;
import io.floegate.eventlog.seal.RealmKey;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;

/** Turns changes into the records that extend a head. Thread-safe. */
public final class AccessEncoder {
    private static final int PART_BYTES = Topic.MAX_CONTENT_BYTES / 4 * 3;

    private final ObjectMapper json = EventJson.newMapper();
    private final LogSettings settings;

    public AccessEncoder(LogSettings settings) {
        this.settings = settings;
    }

    /**
     * The change as every node will read it. Trying that first keeps a change that cannot be read out of the log, where
     * it would stop them all for good.
     */
    public Change readBack(Change change) {
        try {
            return json.treeToValue(json.readTree(write(change)), Change.class);
        } catch (IOException e) {
            throw new IllegalArgumentException("The change " + change.id() + " could not be read back", e);
        }
    }

    /** Also announces this node's key, if the chain does not know it yet, and retires those that the changes name. */
    public SealedRevision encode(ChainHead head, Instant time, List<Change> changes) {
        if (time.isBefore(head.time())) {
            throw new IllegalArgumentException("A record's time cannot be before its predecessor's");
        }
        long revision = head.revision() + 1;
        String ownKey = settings.key().id();
        RealmKey key = sealingKey(head);
        List<String> others = head.keys().active().stream()
                .filter(id -> !id.equals(ownKey))
                .filter(id -> retires(changes, id))
                .sorted()
                .toList();
        List<byte[]> values = partsOf(changes, revision, key);
        var body = new AccessBody.Revision(
                AccessBody.VERSION,
                AccessBody.Revision.TYPE,
                revision,
                head.digest(),
                time,
                head.keys().active().contains(ownKey) ? null : List.of(ownKey),
                others.isEmpty() ? null : others,
                values.isEmpty() ? changes : null,
                values.isEmpty() ? null : values.stream().map(Digests::of).toList());
        values.add(settings.seal(key, Topic.ACCESS, write(body)));
        return new SealedRevision(values);
    }

    private static boolean retires(List<Change> changes, String keyId) {
        return changes.stream().anyMatch(change -> change.events().contains(new AccessEvent.KeyRetired(keyId)));
    }

    /** A new key cannot vouch for itself, except in the genesis record. */
    private RealmKey sealingKey(ChainHead head) {
        if (head.revision() == 0 || head.keys().active().contains(settings.key().id())) {
            return settings.key();
        }
        return settings.previousKeys().stream()
                .filter(key -> head.keys().active().contains(key.id()))
                .findFirst()
                .orElseThrow(() -> new IllegalStateException("This node holds none of the log's active keys"));
    }

    private List<byte[]> partsOf(List<Change> changes, long revision, RealmKey key) {
        byte[] content = write(changes);
        List<byte[]> parts = new ArrayList<>();
        if (content.length > Topic.MAX_CONTENT_BYTES) {
            for (int from = 0; from < content.length; from += PART_BYTES) {
                byte[] slice = Arrays.copyOfRange(content, from, Math.min(content.length, from + PART_BYTES));
                var part = new AccessBody.Part(
                        AccessBody.VERSION,
                        AccessBody.Part.TYPE,
                        revision,
                        Base64.getEncoder().encodeToString(slice));
                parts.add(settings.seal(key, Topic.ACCESS, write(part)));
            }
        }
        return parts;
    }

    private byte[] write(Object value) {
        try {
            return json.writeValueAsBytes(value);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException("A change cannot be written as JSON", e);
        }
    }
}
