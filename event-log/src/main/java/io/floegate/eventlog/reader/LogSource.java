package io.floegate.eventlog.reader;

import io.floegate.eventlog.kafka.Seals;
import io.floegate.eventlog.kafka.Topic;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** A realm's stored records, in Kafka or in an archive. Calls block, and one thread owns a source. */
public interface LogSource extends AutoCloseable {
    Seals seals();

    /** The history, and the alerts if the source has them. */
    default List<Topic> topics() {
        return Topic.HISTORY;
    }

    /** As they are now, in the order of their partitions. */
    List<Extent> extents(Topic topic);

    /** The extents of the three topics, which fit together although the log may be growing. */
    Map<Topic, List<Extent>> snapshot();

    void scan(Topic topic, Extent extent, Consumer<Stored> sink);

    /** Leaves out records that were written before that time, where the source can tell. */
    default Extent since(Topic topic, Extent extent, Instant time) {
        return extent;
    }

    @Override
    void close();
}
