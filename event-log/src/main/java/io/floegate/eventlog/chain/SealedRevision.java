package io.floegate.eventlog.chain;

import io.floegate.eventlog.seal.Digests;
import java.util.List;

/** The Kafka record values of one revision, in the order to send them: any parts, then the chained record. */
public record SealedRevision(List<byte[]> values) {
    public SealedRevision {
        values = List.copyOf(values);
    }

    public List<byte[]> parts() {
        return values.subList(0, values.size() - 1);
    }

    public byte[] chained() {
        return values.get(values.size() - 1);
    }

    /** What the head's digest will be if this revision wins its place. */
    public String digest() {
        return Digests.of(chained());
    }
}
