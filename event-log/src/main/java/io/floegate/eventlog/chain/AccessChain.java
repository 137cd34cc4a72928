package io.floegate.eventlog.chain;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.floegate.eventlog.event.Change;
import io.floegate.eventlog.event.EventJson;
import io.floegate.eventlog.kafka.Seals;
import io.floegate.eventlog.kafka.Topic;
import io.floegate.eventlog.seal.Digests;
import io.floegate.eventlog.seal.Envelope;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides which of the access topic's records count. Every reader feeds it the topic in order, and so arrives at the
 * same history. One thread feeds it; any may read the counters.
 */
public final class AccessChain {
    private static final Logger LOG = LoggerFactory.getLogger(AccessChain.class);
    private static final int SKIPS_TO_LOG = 100;
    private static final ObjectMapper JSON = EventJson.newMapper();

    private final Seals seals;
    private final @Nullable BiConsumer<Long, String> skips;
    private final Map<String, byte[]> partsByDigest = new HashMap<>();
    private final AtomicLong skipped = new AtomicLong();
    private final AtomicLong voided = new AtomicLong();
    private ChainHead head = ChainHead.EMPTY;

    public AccessChain(Seals seals) {
        this(seals, null);
    }

    /** @param skips hears of each skipped record's offset and fault, in place of the node's log */
    public AccessChain(Seals seals, @Nullable BiConsumer<Long, String> skips) {
        this.seals = seals;
        this.skips = skips;
    }

    /** Before the first record: goes on from a head that a reader of the same topic had reached, with its counts. */
    public void resume(ChainHead reached, long skippedBefore, long voidedBefore) {
        head = reached;
        skipped.set(skippedBefore);
        voided.set(voidedBefore);
    }

    public ChainHead head() {
        return head;
    }

    /** Records with a bad seal or no Kafka key. */
    public long skipped() {
        return skipped.get();
    }

    /** Records for a revision that was already taken. */
    public long voided() {
        return voided.get();
    }

    /**
     * The revision that this record adds, if it extends the head.
     *
     * @throws BrokenLogException after which the chain must not be fed again
     */
    public Optional<AccessRecord> accept(long offset, byte @Nullable [] key, byte @Nullable [] value) {
        if (key == null) {
            return skip(offset, "it has no Kafka key");
        }
        Envelope envelope = Envelope.parse(value).orElse(null);
        if (value == null || envelope == null) {
            return skip(offset, "it has no seal");
        }
        if (head.revision() == 0 && !seals.holds(envelope.keyId())) {
            // Skipping it would make the log look empty, and invite a second genesis.
            throw broken(
                    offset,
                    "is sealed with the key " + envelope.keyId() + ", but this node's realm key is " + seals.keyId()
                            + ". Start it with the key that the realm was created with, as its key or among its other-keys");
        }
        if (head.revision() > 0 && !head.keys().active().contains(envelope.keyId())) {
            return skip(offset, "its key " + envelope.keyId() + " is retired or was never announced");
        }
        Optional<byte[]> body = seals.open(Topic.ACCESS, envelope);
        if (body.isEmpty()) {
            return skip(offset, "its seal is wrong");
        }
        try {
            return acceptSealed(offset, JSON.readTree(body.get()), Digests.of(value));
        } catch (JsonProcessingException e) {
            throw broken(offset, "cannot be read by this version of Floegate: " + e.getOriginalMessage());
        } catch (IOException | IllegalArgumentException e) {
            throw broken(offset, "cannot be read by this version of Floegate: " + e.getMessage());
        }
    }

    private Optional<AccessRecord> acceptSealed(long offset, JsonNode body, String digest) throws IOException {
        long revision = body.path("revision").asLong();
        String type = body.path("type").asText();
        if (revision > 0 && revision <= head.revision()) {
            voided.addAndGet(type.equals(AccessBody.Part.TYPE) ? 0 : 1);
            return Optional.empty();
        }
        if (body.path("v").asInt() != AccessBody.VERSION) {
            throw new IOException("its format is version " + body.path("v"));
        }
        if (revision != head.revision() + 1) {
            throw broken(
                    offset,
                    "has revision " + revision + ", but "
                            + (head.revision() == 0 ? "the genesis record" : "revision " + (head.revision() + 1))
                            + " is missing");
        }
        return switch (type) {
            case AccessBody.Revision.TYPE ->
                Optional.of(extend(offset, JSON.treeToValue(body, AccessBody.Revision.class), digest));
            case AccessBody.Part.TYPE -> {
                partsByDigest.put(
                        digest, Base64.getDecoder().decode(body.path("data").asText()));
                yield Optional.empty();
            }
            default -> throw new IOException("its type is '" + type + "'");
        };
    }

    private AccessRecord extend(long offset, AccessBody.Revision body, String digest) throws IOException {
        if (!head.digest().equals(body.previous())) {
            throw broken(offset, "was decided on another revision " + head.revision() + " than the one in the log");
        }
        if (body.time() == null || body.time().isBefore(head.time())) {
            throw broken(offset, "is older than the record before it");
        }
        List<String> announce = requireNonNullElse(body.announce(), List.of());
        for (String id : announce) {
            if (!seals.holds(id)) {
                throw broken(
                        offset,
                        "announces the key " + id + ", which this node lacks. Add it to the node's keys (other-keys)");
            }
        }
        List<Change> changes =
                body.parts() == null ? requireNonNullElse(body.changes(), List.of()) : join(offset, body.parts());
        Keyring keys = head.keys().with(announce, requireNonNullElse(body.retire(), List.of()), body.time());
        head = new ChainHead(body.revision(), digest, body.time(), keys);
        partsByDigest.clear();
        return new AccessRecord(body.revision(), body.time(), changes);
    }

    private List<Change> join(long offset, List<String> digests) throws IOException {
        var content = new ByteArrayOutputStream();
        for (String digest : digests) {
            byte[] part = partsByDigest.get(digest);
            if (part == null) {
                throw broken(offset, "needs the part " + digest + ", which is missing");
            }
            content.writeBytes(part);
        }
        List<Change> changes = JSON.readerForListOf(Change.class).readValue(content.toByteArray());
        if (changes == null || changes.stream().anyMatch(Objects::isNull)) {
            throw new IOException("its parts hold a null in place of a change");
        }
        return changes;
    }

    private Optional<AccessRecord> skip(long offset, String why) {
        long count = skipped.incrementAndGet();
        if (skips != null) {
            skips.accept(offset, why);
        } else if (count <= SKIPS_TO_LOG) {
            LOG.warn("Skipped the record at offset {} of {}: {}", offset, seals.nameOf(Topic.ACCESS), why);
        }
        return Optional.empty();
    }

    private BrokenLogException broken(long offset, String what) {
        return new BrokenLogException(
                "The record at offset " + offset + " of " + seals.nameOf(Topic.ACCESS) + " " + what);
    }
}
