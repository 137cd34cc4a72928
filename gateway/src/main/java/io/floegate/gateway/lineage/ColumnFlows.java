package io.floegate.gateway.lineage;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toCollection;
import static java.util.stream.Collectors.toSet;

import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Edge;
import io.floegate.gateway.enforce.ColumnLinks;
import io.floegate.gateway.lineage.LineageReport.Dataset;
import io.floegate.gateway.lineage.LineageReport.Flow;
import io.floegate.gateway.lineage.LineageReport.Write;
import io.floegate.projections.state.AccessState;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Makes the edges into one target of what a write says about columns. Whatever is in doubt stands for all of them. */
final class ColumnFlows {
    /** To Spark a Kafka record is these two, whatever fields they hold. */
    private static final Set<String> PAYLOAD = Set.of("key", "value");

    /** Spark names an aggregate that Iceberg answers from its statistics as if it were a column. */
    private static final Pattern AGGREGATE = Pattern.compile("(?i)(?:count|min|max)\\((.+)\\)");

    static final int MAX_NAME = 128;

    private final ColumnLinks links;
    private final Write write;
    private final Asset target;
    private final Map<Dataset, List<Flow>> flows;
    private final Set<Optional<String>> unexplained;

    /** Each look-up goes through all columns, and a join repeats the same few names many times. */
    private final Map<String, Optional<String>> targets = new HashMap<>();

    ColumnFlows(AccessState state, Write write, Asset target) {
        this.links = new ColumnLinks(state);
        this.write = write;
        this.target = target;
        // Spark sends no fields at all where there would be too many, so the filters alone tell nothing.
        this.flows = write.namesColumns() ? write.flows().stream().collect(groupingBy(Flow::source)) : Map.of();
        Set<String> explained = write.explained();
        Set<String> begun = explained.stream()
                .flatMap(name -> Stream.of(name, name.split("\\.", 2)[0]))
                .collect(toCollection(ColumnFlows::ignoringCase));
        Set<String> schema = write.schema().stream().collect(toCollection(ColumnFlows::ignoringCase));
        this.unexplained = Stream.concat(
                        links.unexplained(target, explained).stream()
                                .filter(name -> !write.replaces() || schema.contains(name)),
                        schema.stream().filter(name -> !begun.contains(name)))
                .limit(Edge.MAX_LINKS + 1)
                .map(this::to)
                .collect(toSet());
    }

    /**
     * @param mostGuessed how many links it may have into columns whose sources are not named
     * @param namedOnly whether what the write leaves out is known from elsewhere
     */
    Edge edge(Dataset input, Asset source, int mostGuessed, boolean namedOnly) {
        var sources = new HashMap<String, Optional<List<String>>>();
        var found = new HashSet<Edge.Link>();
        var filledByAny = new HashSet<Optional<String>>(namedOnly ? Set.of() : unexplained);
        for (Flow flow : flows.getOrDefault(input, List.of())) {
            Optional<String> to = Optional.ofNullable(flow.to()).flatMap(this::to);
            Optional.ofNullable(flow.from())
                    .flatMap(column -> sources.computeIfAbsent(column, name -> from(input, source, name)))
                    .ifPresentOrElse(
                            ids -> ids.stream()
                                    .takeWhile(id -> found.size() <= Edge.MAX_LINKS)
                                    .forEach(id -> found.add(new Edge.Link(id, to.orElse(null)))),
                            () -> filledByAny.add(to));
        }
        boolean whole =
                !(flows.containsKey(input) || write.copiesNothing() || namedOnly) || found.size() > Edge.MAX_LINKS;
        return links.fillingAll(
                Edge.reported(source, target, whole, whole ? List.of() : List.copyOf(found)), filledByAny, mostGuessed);
    }

    /** For a table that is copied into itself, only what is named as going from one column to another. */
    Optional<Edge> withinTarget(Dataset input) {
        List<Edge.Link> moved = target.object() == null
                ? List.of()
                : flows.getOrDefault(input, List.of()).stream()
                        .filter(flow -> flow.from() != null
                                && flow.to() != null
                                && !flow.from().equalsIgnoreCase(flow.to()))
                        .flatMap(flow -> links.sourceIds(target, requireNonNull(flow.from())).stream()
                                .map(from -> new Edge.Link(
                                        from, to(requireNonNull(flow.to())).orElse(null))))
                        .limit(Edge.MAX_LINKS + 1)
                        .toList();
        boolean whole = moved.size() > Edge.MAX_LINKS;
        return Optional.of(Edge.reported(target, target, whole, whole ? List.of() : moved))
                .filter(edge -> !moved.isEmpty());
    }

    /** Empty if the name is no known column's. */
    private Optional<List<String>> from(Dataset input, Asset source, String name) {
        Optional<List<String>> column = source.object() == null
                ? outside(input, name).map(List::of)
                : Optional.of(links.sourceIds(source, name)).filter(ids -> !ids.isEmpty());
        Matcher aggregate = AGGREGATE.matcher(name);
        if ((column.isPresent() && source.object() != null) || !aggregate.matches()) {
            return column;
        }
        return aggregate.group(1).equals("*") ? Optional.of(List.of()) : from(input, source, aggregate.group(1));
    }

    private Optional<String> to(String column) {
        return targets.computeIfAbsent(
                column, name -> target.object() == null ? outside(write.output(), name) : links.targetId(target, name));
    }

    private static Optional<String> outside(Dataset dataset, String column) {
        return Optional.of(column)
                .filter(name -> name.length() <= MAX_NAME && !(dataset.name().isKafka() && PAYLOAD.contains(name)));
    }

    private static Set<String> ignoringCase() {
        return new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    }
}
