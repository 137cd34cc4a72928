package io.floegate.gateway.enforce;

import static java.util.stream.Collectors.toSet;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Columns;
import io.floegate.eventlog.model.Edge;
import io.floegate.eventlog.model.UnmatchedDataset;
import io.floegate.projections.state.AccessState;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Works out an edge's links from the names of columns. Whatever is in doubt stands for all columns, so that no tag is lost. */
@Internal
public record ColumnLinks(AccessState state) {
    /** How many links one event or one matched dataset may add by guessing. */
    public static final int MOST_GUESSED = 20_000;

    /** The ids of a table's column and of the fields that overlap it. None if it is not surely known. */
    public List<String> sourceIds(Asset table, String name) {
        return columnsOf(table).stream()
                .filter(columns -> !columns.partial())
                .flatMap(columns -> columns.idOf(name).stream().flatMap(columns::touching))
                .map(Object::toString)
                .toList();
    }

    public Optional<String> targetId(Asset table, String name) {
        return columnsOf(table).flatMap(columns -> columns.idOf(name)).map(Object::toString);
    }

    /** The ids of all columns; none for an outside dataset, or a table whose columns are not all on record. */
    public List<String> allIds(Asset asset) {
        return columnsOf(asset).stream()
                .filter(columns -> !columns.partial())
                .flatMap(columns -> columns.names().keySet().stream())
                .map(Object::toString)
                .toList();
    }

    /** The table's top-level columns that are not wholly among the explained ones, in lower case. */
    public Set<String> unexplained(Asset table, Collection<String> explained) {
        Set<String> known = explained.stream().map(ColumnLinks::lower).collect(toSet());
        List<String> names = columnsOf(table).stream()
                .flatMap(columns -> columns.names().values().stream())
                .map(ColumnLinks::lower)
                .toList();
        Set<String> parents =
                names.stream().flatMap(name -> pathTo(name).skip(1)).collect(toSet());
        Stream<String> open = names.stream()
                .filter(name -> !parents.contains(name) && pathTo(name).noneMatch(known::contains))
                .map(name -> name.split("\\.", 2)[0]);
        // The empty name is no column's, and so stands for those that are not on record.
        return Stream.concat(open, columnsOf(table).filter(Columns::partial).map(partial -> "").stream())
                .collect(toSet());
    }

    /**
     * The edge, with every column of its source linked to those of its target.
     *
     * @param targets as an edge holds them; an empty one is all of the target
     */
    public Edge fillingAll(Edge edge, Collection<Optional<String>> targets, int mostLinks) {
        if (targets.isEmpty() || edge.whole()) {
            return edge;
        }
        List<String> sources = allIds(edge.source());
        boolean whole =
                sources.isEmpty() || (long) sources.size() * targets.size() > Math.min(mostLinks, Edge.MAX_LINKS);
        return edge.widenedBy(Edge.reported(
                edge.source(),
                edge.target(),
                whole,
                whole
                        ? List.of()
                        : sources.stream()
                                .flatMap(from -> targets.stream().map(to -> new Edge.Link(from, to.orElse(null))))
                                .toList()));
    }

    /**
     * The edge into a table that stands for its target, by column name.
     *
     * @param keepsMissing whether a link to a column that the table lacks goes to all of the table, or else is left out
     */
    public Edge into(Edge edge, Asset table, boolean keepsMissing) {
        var ids = new HashMap<String, Optional<String>>();
        var links = new ArrayList<Edge.Link>();
        for (Edge.Link link : edge.columns()) {
            Optional<String> to = Optional.ofNullable(link.to())
                    .flatMap(column -> ids.computeIfAbsent(
                            column,
                            old -> state.columnName(edge.target(), old).flatMap(name -> targetId(table, name))));
            if (to.isPresent() || link.to() == null || keepsMissing) {
                links.add(new Edge.Link(link.from(), to.orElse(null)));
            }
        }
        return Edge.reported(edge.source(), table, edge.whole(), links).until(edge.wholeUntilRun());
    }

    /** The edge out of the table that its source, an outside dataset, has turned out to be. */
    public Edge outOf(Edge edge, Asset table) {
        var ids = new HashMap<String, List<String>>();
        List<Edge.Link> links = edge.columns().stream()
                .flatMap(link -> ids.computeIfAbsent(link.from(), name -> sourceIds(table, name)).stream()
                        .map(from -> new Edge.Link(from, link.to())))
                .limit(Edge.MAX_LINKS + 1)
                .toList();
        boolean whole = edge.whole() || links.size() > Edge.MAX_LINKS || ids.containsValue(List.of());
        return Edge.reported(table, edge.target(), whole, whole ? List.of() : links);
    }

    /** The event that adds the edge to what is known of its pair, if that is news. */
    public Optional<AccessEvent> adding(Edge edge) {
        Optional<Edge> old = state.tags().lineage().edge(edge.source(), edge.target());
        return Optional.of(old.map(known -> known.widenedBy(edge)).orElse(edge))
                .filter(next -> !next.source().equals(next.target()) && !old.equals(Optional.of(next)))
                .map(AccessEvent.LineageSet::new);
    }

    /** The events that give a table the edges of the datasets that were reported for it. */
    public List<AccessEvent> matching(Asset dataset, List<UnmatchedDataset> entries, Asset table) {
        var edges = new LinkedHashMap<List<Asset>, Edge>();
        Consumer<Edge> add = edge -> edges.merge(List.of(edge.source(), edge.target()), edge, Edge::widenedBy);
        for (UnmatchedDataset entry : entries) {
            Set<Optional<String>> unknown = unexplained(table, entry.explained()).stream()
                    .map(name -> targetId(table, name))
                    .collect(toSet());
            entry.edges().stream()
                    .filter(edge -> edge.source().object() == null
                            || state.bindings().get(edge.source().object()).isPresent())
                    .forEach(edge -> add.accept(fillingAll(
                            into(edge, table, true),
                            unknown,
                            MOST_GUESSED / entry.edges().size())));
        }
        state.tags().lineage().from(dataset).forEach(edge -> add.accept(outOf(edge, table)));
        return edges.values().stream().flatMap(edge -> adding(edge).stream()).toList();
    }

    /** The name, and then those of the fields that it is nested in. */
    private static Stream<String> pathTo(String name) {
        return IntStream.iterate(name.length(), end -> end > 0, end -> name.lastIndexOf('.', end - 1))
                .mapToObj(end -> name.substring(0, end));
    }

    private static String lower(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    private Optional<Columns> columnsOf(Asset asset) {
        return Optional.ofNullable(asset.object()).flatMap(state.bindings()::columnsOf);
    }
}
