package io.floegate.gateway.lineage;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Edge;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.enforce.Authority;
import io.floegate.gateway.enforce.ColumnLinks;
import io.floegate.gateway.enforce.LineageRights;
import io.floegate.gateway.enforce.TagView;
import io.floegate.gateway.lineage.LineageReport.Dataset;
import io.floegate.gateway.lineage.LineageReport.Write;
import io.floegate.gateway.upstream.inventory.TagSuccession;
import io.floegate.projections.activity.Facets;
import io.floegate.projections.state.AccessState;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** What one event changes, on one state. It requires the right to write each target that the caller can see. */
final class ReportedEdges {
    private final Authority authority;
    private final AccessState state;
    private final DatasetMatcher matcher;
    private final LineageReport.Run run;
    private final Predicate<Target> holds;
    private final UnmatchedEntries unmatched;
    private final EventSeries series;
    private final int mostGuessed;

    private final Map<Dataset, List<Asset>> sources = new HashMap<>();
    private final Map<List<Asset>, Edge> edges = new LinkedHashMap<>();
    private final Set<Target> required = new LinkedHashSet<>(Set.of(Target.of(ObjectPath.SERVICE, Need.SEE)));
    private final Set<Target> accountedFor = new LinkedHashSet<>();

    private final Set<String> ignored = new LinkedHashSet<>();

    /**
     * @param ignored the datasets that got no edge, by their names in the event
     * @param accountedFor the tables of whose sources the event has told, so that their commits need no suggestion
     */
    record Found(List<AccessEvent> events, List<String> ignored, List<Target> accountedFor) {
        long edges() {
            return events.stream()
                    .filter(AccessEvent.LineageSet.class::isInstance)
                    .count();
        }
    }

    private ReportedEdges(Authority authority, DatasetMatcher matcher, LineageReport report) {
        this.authority = authority;
        this.state = authority.state();
        this.matcher = matcher;
        this.run = report.run();
        this.holds = authority.inquiry().filter(Facets.REPORT_LINEAGE);
        this.unmatched = new UnmatchedEntries(authority, matcher, run);
        this.series = new EventSeries(
                state.reporting().described(), authority.subject().principal(), run);
        this.mostGuessed = ColumnLinks.MOST_GUESSED
                / (1
                        + report.writes().stream()
                                .mapToInt(write -> write.inputs().size())
                                .sum());
    }

    static Found find(Authority authority, DatasetMatcher matcher, LineageReport report) {
        var found = new ReportedEdges(authority, matcher, report);
        report.writes().forEach(found::add);
        authority.require(List.copyOf(found.required));
        return new Found(found.events(), List.copyOf(found.ignored), List.copyOf(found.accountedFor));
    }

    private List<AccessEvent> events() {
        Stream<AccessEvent> changed = edges.values().stream()
                .filter(edge -> !known(edge.source(), edge.target()).equals(Optional.of(edge)))
                .map(AccessEvent.LineageSet::new);
        return Stream.of(changed, unmatched.events(), series.events())
                .flatMap(events -> events)
                .toList();
    }

    private void add(Write write) {
        Dataset output = write.output();
        List<Asset> present = matcher.tablesOf(output);
        // An event may come after its table was renamed or dropped, or before the name's next table is created.
        List<Asset> tables = present.isEmpty() && run.ended() && !unmatched.awaits(output)
                ? matcher.formerTablesOf(output, authority.now())
                : present.stream().filter(this::isDescribed).toList();
        List<Asset> targets = meaningsOf(output, tables)
                .filter(asset -> holds.test(toReport(asset)))
                .toList();
        targets.forEach(target -> link(write, target));
        if (targets.isEmpty()) {
            ignored.add(output.name().name());
        }
        if (targets.isEmpty() && matcher.isSurelyTable(output)) {
            // A table that the caller cannot see is answered as one that is not there.
            tables.stream().filter(this::sees).forEach(table -> required.add(toReport(table)));
        }
        boolean reachedTable = targets.stream().anyMatch(target -> target.object() != null);
        if ((!reachedTable || present.isEmpty())
                && !output.name().isKafka()
                && (targets.isEmpty() || matcher.resemblesTable(output))) {
            await(write, !run.ended() || reachedTable);
        }
    }

    /** A table whose columns are not on record yet is being created, and gets its edges with them. */
    private boolean isDescribed(Asset table) {
        return state.bindings()
                .get(requireNonNull(table.object()))
                .filter(binding -> TagSuccession.isDescribed(state, binding))
                .isPresent();
    }

    private List<Asset> sourcesOf(Dataset input) {
        return sources.computeIfAbsent(input, first -> {
            List<Asset> tables = matcher.tablesOf(input);
            return meaningsOf(input, tables.isEmpty() ? matcher.formerTablesOf(input, authority.now()) : tables)
                    .toList();
        });
    }

    /** The tables, and the dataset as an outside one unless it is surely among them. */
    private Stream<Asset> meaningsOf(Dataset dataset, List<Asset> tables) {
        Stream<Asset> own = !tables.isEmpty() && matcher.isSurelyTable(dataset)
                ? Stream.empty()
                : dataset.name().each().map(DatasetName::outside);
        return Stream.of(tables.stream(), own, matcher.knownOutside(dataset))
                .flatMap(assets -> assets)
                .distinct();
    }

    private void link(Write write, Asset target) {
        required.add(toReport(target));
        List<Edge> found = edgesOf(
                write,
                target,
                source ->
                        Optional.ofNullable(edges.get(List.of(source, target))).or(() -> known(source, target)));
        found.forEach(edge -> edges.put(List.of(edge.source(), target), edge));
        if (!found.isEmpty()) {
            series.remember(write);
        }
        // Spark leaves out the tables that only a subquery reads.
        if (target.object() != null
                && !(run.selects()
                        && found.stream().allMatch(edge -> edge.source().equals(target)))) {
            Target managing = TagView.target(state, target, Need.of(Privilege.TAG_MANAGE));
            // Not the right to write it, which these very edges may take away.
            accountedFor.add(holds.test(managing) ? managing : TagView.target(state, target, Need.SEE));
        }
    }

    /** Anybody can make up datasets, so they are kept only for a caller with some grant, and where a table or a tag is at stake. */
    private void await(Write write, boolean expected) {
        Dataset output = write.output();
        boolean atStake = matcher.resemblesTable(output)
                || matcher.guessesOf(output).findAny().isPresent()
                || write.inputs().stream()
                        .anyMatch(input -> matcher.resemblesTable(input)
                                || sourcesOf(input).stream()
                                        .anyMatch(source -> source.object() != null
                                                || !TagView.tagsOf(state, source)
                                                        .isEmpty()));
        List<Edge> found =
                atStake && authority.inquiry().placesOfGrants().findAny().isPresent()
                        ? edgesOf(write, output.name().outside(), source -> unmatched.edge(source, output))
                        : List.of();
        if (found.isEmpty()) {
            return;
        }
        unmatched.keepOutput(write, found, expected);
        if (matcher.pathsOf(output).stream()
                .anyMatch(path -> holds.test(Target.of(path, Privilege.TABLE_ADD_SNAPSHOT)))) {
            series.remember(write);
        }
    }

    /** The edges of the write, each joined with the one that its pair has so far. */
    private List<Edge> edgesOf(Write write, Asset target, Function<Asset, Optional<Edge>> soFar) {
        var flows = new ColumnFlows(state, write, target);
        boolean repeats = series.repeats(write);
        var reported = new LinkedHashMap<Asset, Edge>();
        for (Dataset input : write.inputs()) {
            for (Asset source : sourcesOf(input)) {
                if (LineageRights.isOneTooMany(state, source, target)) {
                    ignored.add(input.name().name());
                } else if (source.equals(target)) {
                    flows.withinTarget(input).ifPresent(edge -> reported.merge(source, edge, Edge::widenedBy));
                } else {
                    reported.merge(
                            source,
                            flows.edge(
                                    input,
                                    source,
                                    mostGuessed,
                                    repeats && soFar.apply(source).isPresent()),
                            Edge::widenedBy);
                }
            }
            if (!input.equals(write.output())
                    && sourcesOf(input).stream().allMatch(source -> source.object() == null)
                    && matcher.resemblesTable(input)) {
                unmatched.keepInput(input);
            }
        }
        return reported.values().stream()
                .map(edge -> series.join(write, edge, soFar.apply(edge.source())))
                .toList();
    }

    private Optional<Edge> known(Asset source, Asset target) {
        return state.tags().lineage().edge(source, target);
    }

    private Target toReport(Asset target) {
        return LineageRights.toReport(authority.inquiry(), target);
    }

    private boolean sees(Asset asset) {
        return asset.object() != null && holds.test(TagView.target(state, asset, Need.SEE));
    }
}
