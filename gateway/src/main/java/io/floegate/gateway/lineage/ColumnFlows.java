package io.floegate.gateway.lineage;

import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Columns;
import io.floegate.eventlog.model.Edge;
import io.floegate.projections.state.AccessState;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Makes an edge of what an event says about columns. Whatever is in doubt stands for all of them, so that no tag is lost. */
record ColumnFlows(AccessState state) {
    /** To Spark a Kafka record is these two, whatever fields they hold. */
    private static final Set<String> PAYLOAD = Set.of("key", "value");

    private static final int MAX_NAME = 128;

    Edge edge(LineageReport.Dataset input, Asset source, LineageReport.Dataset output, Asset target) {
        List<LineageReport.Flow> flows = output.flows().stream()
                .filter(flow ->
                        flow.source().equals(input.name()) || input.symlinks().contains(flow.source()))
                .toList();
        // Each look-up goes through all columns, and a join repeats the same few names many times.
        var sources = new HashMap<String, List<String>>();
        var targets = new HashMap<String, Optional<String>>();
        var links = new HashSet<Edge.Link>();
        boolean whole = flows.isEmpty();
        for (LineageReport.Flow flow : flows) {
            List<String> from = sources.computeIfAbsent(flow.from(), name -> from(input, source, name));
            String to = flow.to() == null
                    ? null
                    : targets.computeIfAbsent(flow.to(), name -> to(output, target, name))
                            .orElse(null);
            whole |= from.isEmpty();
            from.stream()
                    .takeWhile(column -> links.size() <= Edge.MAX_LINKS)
                    .forEach(column -> links.add(new Edge.Link(column, to)));
        }
        boolean tooMany = links.size() > Edge.MAX_LINKS;
        return Edge.reported(source, target, whole || tooMany, tooMany ? List.of() : List.copyOf(links));
    }

    private List<String> from(LineageReport.Dataset input, Asset source, String name) {
        return source.object() == null
                ? outside(input, name).stream().toList()
                : columnsOf(source).stream()
                        .filter(columns -> !columns.partial())
                        .flatMap(columns -> columns.idOf(name).stream().flatMap(columns::touching))
                        .map(Object::toString)
                        .toList();
    }

    private Optional<String> to(LineageReport.Dataset output, Asset target, String name) {
        return target.object() == null
                ? outside(output, name)
                : columnsOf(target).flatMap(columns -> columns.idOf(name)).map(Object::toString);
    }

    private static Optional<String> outside(LineageReport.Dataset dataset, String column) {
        return Optional.of(column)
                .filter(name -> name.length() <= MAX_NAME && !(dataset.name().isKafka() && PAYLOAD.contains(name)));
    }

    private Optional<Columns> columnsOf(Asset asset) {
        return Optional.ofNullable(asset.object()).flatMap(state.bindings()::columnsOf);
    }
}
