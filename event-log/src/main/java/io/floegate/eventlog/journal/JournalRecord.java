package io.floegate.eventlog.journal;

import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import io.floegate.eventlog.event.ActivityEvent;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A record of the activity or reads topic, as it is stored inside the seal.
 *
 * <p>It follows the last record that Kafka acknowledged to the same writer in the same partition. A send that failed
 * may have arrived all the same, so two records can share a sequence number; the chain goes on from one of them.
 *
 * @param type {@link #EVENTS}, {@link #ANCHOR}, or {@link #FINAL_ANCHOR} when the writer has closed
 * @param writer new at each start of a node
 * @param sequence from 1
 */
@JsonPropertyOrder({"v", "type", "writer", "partition", "sequence", "previous", "time"})
public record JournalRecord(
        int v,
        String type,
        String writer,
        int partition,
        long sequence,
        String previous,
        Instant time,
        @Nullable List<Head> heads,
        @Nullable List<ActivityEvent> events) {
    public static final int VERSION = 1;
    public static final String EVENTS = "events";
    public static final String ANCHOR = "anchor";
    public static final String FINAL_ANCHOR = "final-anchor";

    /** Refuses what lacks a field that every reader relies on, which makes the record one that cannot be read. */
    public JournalRecord {
        Stream.of(type, writer, previous, time).forEach(Objects::requireNonNull);
        heads = heads == null ? null : List.copyOf(heads);
        events = events == null ? null : List.copyOf(events);
        for (ActivityEvent event : events == null ? List.<ActivityEvent>of() : events) {

            Objects.requireNonNull(event.time());
        }
    }

    public List<ActivityEvent> allEvents() {
        return events == null ? List.of() : events;
    }

    /** The last acknowledged record of one of a writer's chains. */
    public record Head(String topic, int partition, long sequence, String digest) {}
}
