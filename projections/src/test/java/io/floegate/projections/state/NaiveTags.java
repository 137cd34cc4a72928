package io.floegate.projections.state;

import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Edge;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Tagging;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** What the tags should be, worked out from nothing each time. It shares no logic with the projection. */
final class NaiveTags {
    final List<Tagging> taggings = new ArrayList<>();
    final List<Edge> edges = new ArrayList<>();
    final Map<Asset, ObjectPath> tables = new LinkedHashMap<>();

    Set<Lineage.Fact> facts() {
        var facts = new HashSet<Lineage.Fact>();
        for (Tagging set : taggings) {
            Stream<Asset> bearers = set.on().container() == null
                    ? Stream.of(set.on())
                    : tables.keySet().stream()
                            .filter(table -> (tables.get(table) + ".")
                                    .startsWith(set.on().container() + "."));
            bearers.forEach(asset -> facts.add(new Lineage.Fact(asset, new Mark(set.tag(), set.column()))));
        }
        while (facts.addAll(facts.stream()
                .flatMap(fact ->
                        edges.stream().flatMap(edge -> Stream.concat(step(fact, edge, true), step(fact, edge, false))))
                .toList())) {
            // Until a round adds nothing.
        }
        return facts;
    }

    private static Stream<Lineage.Fact> step(Lineage.Fact fact, Edge edge, boolean forward) {
        String way = edge.propagation().name();
        boolean down = forward
                && fact.asset().equals(edge.source())
                && Set.of("ONE_TO_TWO", "BOTH").contains(way);
        boolean up = !forward
                && fact.asset().equals(edge.target())
                && Set.of("TWO_TO_ONE", "BOTH").contains(way);
        if (!(down || up)
                || edge.blocked().stream().anyMatch(block -> (fact.mark().tag() + ".").startsWith(block + "."))) {
            return Stream.empty();
        }
        String column = fact.mark().column();
        var columns = new ArrayList<String>();
        if (column == null || edge.whole()) {
            columns.add(null);
        }
        for (Edge.Link link : column == null ? List.<Edge.Link>of() : edge.columns()) {
            if (down && link.from().equals(column)) {
                columns.add(link.to());
            } else if (up && (link.to() == null || link.to().equals(column))) {
                columns.add(link.from());
            }
        }
        return columns.stream()
                .map(far -> new Lineage.Fact(
                        down ? edge.target() : edge.source(),
                        new Mark(fact.mark().tag(), far)));
    }
}
