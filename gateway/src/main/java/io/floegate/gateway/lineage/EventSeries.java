package io.floegate.gateway.lineage;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Edge;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.seal.Digests;
import io.floegate.gateway.lineage.LineageReport.Dataset;
import io.floegate.gateway.lineage.LineageReport.Write;
import io.floegate.projections.state.DescribedWrites;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One write is told in several events, of which some lack its columns. This places one event among the others. */
final class EventSeries {
    /** The writes that are remembered are a bounded number, which one event must not use up. */
    private static final int MOST_REMEMBERED = 16;

    private final Set<String> remembered = new LinkedHashSet<>();
    private final DescribedWrites described;
    private final Id reporter;
    private final LineageReport.Run run;

    EventSeries(DescribedWrites described, Id reporter, LineageReport.Run run) {
        this.described = described;
        this.reporter = reporter;
        this.run = run;
    }

    /** Whether an earlier event has told all of the write's columns, so that this one's gaps mean nothing. */
    boolean repeats(Write write) {
        return (run.application() == null ? !write.namesColumns() : run.wrapsAnother())
                && described.contains(keyOf(write));
    }

    /** For a write whose edges are kept. */
    void remember(Write write) {
        boolean moreToCome = !run.wrapsAnother() && (run.application() != null || !run.ended());
        if (write.namesColumns()
                && moreToCome
                && !described.contains(keyOf(write))
                && remembered.size() < MOST_REMEMBERED) {
            remembered.add(keyOf(write));
        }
    }

    /** A run that starts without naming its columns passes every tag, until it names them. */
    Edge join(Write write, Edge reported, Optional<Edge> old) {
        String thisRun = digestOf(write, run.id());
        Edge added = reported.until(write.namesColumns() || run.ended() ? null : thisRun);
        return old.map(edge -> (write.namesColumns() ? edge.settledBy(thisRun) : edge).widenedBy(added))
                .orElse(added);
    }

    Stream<AccessEvent> events() {
        return remembered.stream().map(AccessEvent.ColumnsReported::new);
    }

    private String keyOf(Write write) {
        return digestOf(write, run.application() == null ? run.id() : run.application());
    }

    /** Spark makes up a location for a table that is not created yet, but its symlink stays the same. */
    private String digestOf(Write write, @Nullable String runId) {
        Dataset output = write.output();
        DatasetName name =
                output.symlinks().isEmpty() ? output.name() : output.symlinks().get(0);
        return Digests.of(String.join("\n", reporter.value(), String.valueOf(runId), name.uri())
                        .getBytes(UTF_8))
                .substring(0, 32);
    }
}
