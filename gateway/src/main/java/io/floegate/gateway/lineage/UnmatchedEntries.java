package io.floegate.gateway.lineage;

import static java.util.Map.entry;
import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Edge;
import io.floegate.eventlog.model.UnmatchedDataset;
import io.floegate.gateway.enforce.Authority;
import io.floegate.gateway.lineage.LineageReport.Dataset;
import io.floegate.gateway.lineage.LineageReport.Write;
import io.floegate.projections.state.Lineage;
import io.floegate.projections.state.TableNames;
import io.floegate.projections.state.UnmatchedDatasets;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Keeps the datasets of one event that match no table, for the table to turn up or for an administrator to map them. */
final class UnmatchedEntries {
    private static final int MAX_SOURCES = 100;
    private static final int MAX_LINKS = 1000;
    private static final int MAX_NAMES = 16;

    private final Map<String, UnmatchedDataset> changed = new LinkedHashMap<>();
    private final Authority authority;
    private final DatasetMatcher matcher;
    private final LineageReport.Run run;
    private final UnmatchedDatasets known;
    private long room;

    UnmatchedEntries(Authority authority, DatasetMatcher matcher, LineageReport.Run run) {
        this.authority = authority;
        this.matcher = matcher;
        this.run = run;
        this.known = authority.state().reporting().unmatched();
        this.room = known.roomFor(authority.subject().principal(), authority.now());
    }

    /** The edge that waits for the dataset. */
    Optional<Edge> edge(Asset source, Dataset dataset) {
        return entryOf(dataset).stream()
                .flatMap(entry -> entry.edges().stream())
                .filter(edge -> edge.source().equals(source))
                .findFirst();
    }

    boolean awaits(Dataset output) {
        return entryOf(output)
                .filter(entry -> entry.awaited() && !entry.edges().isEmpty())
                .isPresent();
    }

    void keepInput(Dataset input) {
        if (entryOf(input).isEmpty()) {
            keep(input, false, List.of(), List.of());
        }
    }

    /**
     * @param edges each in place of the one from its source
     * @param expected whether it is no surprise that there is no such table now
     */
    void keepOutput(Write write, List<Edge> edges, boolean expected) {
        Optional<UnmatchedDataset> old =
                entryOf(write.output()).filter(entry -> !entry.edges().isEmpty());
        var bySource = new LinkedHashMap<Asset, Edge>();
        Stream.concat(old.stream().flatMap(entry -> entry.edges().stream()), edges.stream())
                .forEach(edge -> bySource.put(edge.source(), edge));
        Lineage lineage = authority.state().tags().lineage();
        List<Edge> kept = bySource.values().stream()
                .sorted(Comparator.comparing(
                        edge -> lineage.marksOf(edge.source()).isEmpty()))
                .limit(MAX_SOURCES)
                .toList();
        boolean tooMany = kept.stream().mapToInt(edge -> edge.columns().size()).sum() > MAX_LINKS;
        keep(
                write.output(),
                expected && old.map(UnmatchedDataset::awaited).orElse(true),
                tooMany
                        ? kept.stream()
                                .map(edge -> Edge.reported(edge.source(), edge.target(), true, List.of()))
                                .toList()
                        : kept,
                explained(write, old));
    }

    Stream<AccessEvent> events() {
        return changed.values().stream().map(AccessEvent.DatasetUnmatched::new);
    }

    /** Those that every report with columns has explained. */
    private List<String> explained(Write write, Optional<UnmatchedDataset> old) {
        List<String> before = old.map(UnmatchedDataset::explained).orElse(List.of());
        if (!write.namesColumns() || (run.wrapsAnother() && old.isPresent())) {
            return before;
        }
        boolean first = old.stream()
                .flatMap(entry -> entry.edges().stream())
                .allMatch(edge -> edge.whole() && edge.columns().isEmpty());
        return write.explained().stream()
                .filter(name -> name.length() <= ColumnFlows.MAX_NAME && (first || before.contains(name)))
                .sorted()
                .limit(MAX_LINKS)
                .toList();
    }

    private void keep(Dataset dataset, boolean awaited, List<Edge> edges, List<String> explained) {
        Optional<UnmatchedDataset> old = entryOf(dataset);
        boolean same = old.filter(entry -> entry.awaited() == awaited
                        && Set.copyOf(entry.edges()).equals(Set.copyOf(edges))
                        && entry.explained().equals(explained))
                .isPresent();
        if (same || matcher.isDismissed(dataset)) {
            return;
        }
        var entry = new UnmatchedDataset(
                uriOf(dataset),
                matcher.pathsOf(dataset).stream()
                        .map(TableNames::keyOf)
                        .limit(MAX_NAMES)
                        .toList(),
                DatasetMatcher.locationsOf(dataset).findFirst().orElse(null),
                authority.subject(),
                run.job(),
                authority.now(),
                awaited,
                edges,
                explained);
        long growth = UnmatchedDatasets.weightOf(entry)
                - old.map(UnmatchedDatasets::weightOf).orElse(0L);
        // Exports under ever new names must leave room for the tables that are being created.
        if (growth <= 0 || room > (entry.names().isEmpty() ? UnmatchedDatasets.KEPT_FOR_TABLES : 0)) {
            room -= growth;
            changed.put(entry.dataset(), entry);
        }
    }

    private Optional<UnmatchedDataset> entryOf(Dataset dataset) {
        return Optional.ofNullable(changed.get(uriOf(dataset)))
                .or(() -> known.get(uriOf(dataset), authority.subject().principal(), authority.now()));
    }

    private static String uriOf(Dataset dataset) {
        return requireNonNull(dataset.name().outside().dataset());
    }
}
