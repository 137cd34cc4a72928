package io.floegate.eventlog.kafka;

import java.time.Duration;
import java.util.List;
import java.util.Locale;

/** A realm's topics, with the shape that they are created in. */
public enum Topic {
    ACCESS(1, Topic.FOR_EVER),
    ACTIVITY(8, Topic.FOR_EVER),
    READS(8, Duration.ofDays(90).toMillis()),
    ALERTS(1, Duration.ofDays(90).toMillis());

    /** Those that hold the history. The alerts only follow from it. */
    public static final List<Topic> HISTORY = List.of(ACCESS, ACTIVITY, READS);

    /** The most that one record's content may take, which leaves room under Kafka's default limit of 1 MiB. */
    public static final int MAX_CONTENT_BYTES = 900_000;

    static final long FOR_EVER = -1;

    private final int partitions;
    private final long retentionMillis;

    Topic(int partitions, long retentionMillis) {
        this.partitions = partitions;
        this.retentionMillis = retentionMillis;
    }

    public String suffix() {
        return name().toLowerCase(Locale.ROOT);
    }

    int partitions() {
        return partitions;
    }

    long retentionMillis() {
        return retentionMillis;
    }
}
