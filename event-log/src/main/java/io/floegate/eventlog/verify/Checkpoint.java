package io.floegate.eventlog.verify;

import java.time.Instant;
import java.util.List;

/**
 * What a log held when it was verified. It names no offset, so it outlives a move to another cluster.
 *
 * @param prefixes of each partition that is kept for ever
 * @param readHeads the end of each writer's chain in the reads topic, whose beginning expires
 */
public record Checkpoint(int format, String realm, Instant time, List<Prefix> prefixes, List<ReadHead> readHeads) {
    static final int FORMAT = 1;

    public Checkpoint {
        prefixes = List.copyOf(prefixes);
        readHeads = List.copyOf(readHeads);
    }

    /** @param digest of all of its first records, in their order */
    public record Prefix(String topic, int partition, long records, String digest) {}

    public record ReadHead(int partition, String writer, long sequence, String digest, Instant time) {}
}
