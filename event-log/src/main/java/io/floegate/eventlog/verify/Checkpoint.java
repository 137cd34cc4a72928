package io.floegate.eventlog.verify;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.kafka.Topic;
import io.floegate.eventlog.seal.Digests;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;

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
        // One that was damaged would hold the log to less than its keeper thinks.
        require(prefixes.stream()
                .anyMatch(prefix -> prefix.topic().equals(Topic.ACCESS.suffix()) && prefix.records() > 0));
        List<Integer> partitions = prefixes.stream()
                .filter(prefix -> prefix.topic().equals(Topic.ACTIVITY.suffix()))
                .map(Prefix::partition)
                .toList();
        require(!partitions.isEmpty()
                && partitions.equals(
                        IntStream.range(0, prefixes.size() - 1).boxed().toList()));
    }

    /** @param digest of all of its first records, in their order */
    public record Prefix(String topic, int partition, long records, String digest) {
        public Prefix {
            require(records >= 0 && isDigest(digest) && (records == 0) == digest.equals(Digests.NONE));
        }
    }

    public record ReadHead(int partition, String writer, long sequence, String digest, Instant time) {
        public ReadHead {
            requireNonNull(writer);
            requireNonNull(time);
            require(sequence > 0 && isDigest(digest));
        }
    }

    private static boolean isDigest(String text) {
        return text.matches("[0-9a-f]{64}");
    }

    private static void require(boolean holds) {
        if (!holds) {
            throw new IllegalArgumentException("The checkpoint is damaged");
        }
    }
}
