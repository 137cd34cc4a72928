package io.floegate.eventlog.model;

import io.floegate.eventlog.Internal;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A dataset that one principal has reported, and that may be a table, but matched none.
 *
 * @param dataset its URI as an outside dataset
 * @param names the tables that it would match
 * @param awaited whether its job was still running, and may yet create the table
 * @param edges into it, with its columns by name. They take effect once it is matched. None if it was only read
 * @param explained the columns whose sources the job has named
 */
@Internal
public record UnmatchedDataset(
        String dataset,
        List<ObjectPath> names,
        @Nullable Location location,
        Subject reporter,
        String job,
        Instant reportedAt,
        boolean awaited,
        List<Edge> edges,
        List<String> explained) {
    public UnmatchedDataset {
        names = List.copyOf(names);
        edges = List.copyOf(edges);
        explained = List.copyOf(explained);
    }

    public Asset asset() {
        return new Asset(null, null, dataset);
    }
}
