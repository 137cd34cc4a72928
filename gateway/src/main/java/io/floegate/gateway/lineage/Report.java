package io.floegate.gateway.lineage;

import io.floegate.gateway.http.Fields;
import io.floegate.gateway.http.Refusal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What an OpenLineage event says of the way that data went. The rest of it is not kept. */
record Report(List<Dataset> inputs, List<Dataset> outputs) {
    private static final int MAX_PAIRS = 1000;
    private static final int MAX_FLOWS = 20_000;
    private static final int MAX_SYMLINKS = 8;
    private static final int MAX_NAME = 1000;

    record Name(String namespace, String name) {
        /** OpenLineage's two parts as one URI. A namespace such as {@code file} or {@code bigquery} is just a scheme. */
        String uri() {
            String path = name.replaceFirst("^/+", "");
            if (namespace.contains(":")) {
                return namespace.replaceFirst("(?s)[?;].*", "").replaceFirst("(?<![:/])/+$", "") + "/" + path;
            }
            return namespace.replaceAll("[^\\w+-]", "-") + (name.startsWith("/") ? ":///" : "://") + path;
        }
    }

    /** @param flows into its columns; none if the event does not tell */
    record Dataset(Name name, List<Name> symlinks, List<Flow> flows) {}

    record Flow(Name source, String from, String to) {}

    /** A run event or a job event. A dataset event has neither inputs nor outputs, and so tells nothing. */
    static Report parse(Fields event) {
        event.text("eventTime");
        if (!event.has("dataset")) {
            nameIn(event.object("job"));
        }
        List<Dataset> outputs = datasets(event, "outputs");
        var inputs = new LinkedHashMap<Name, Dataset>();
        datasets(event, "inputs").forEach(input -> inputs.put(input.name(), input));
        // Column lineage may name a source that the list of inputs lacks.
        outputs.forEach(output -> output.flows().forEach(flow -> {
            if (inputs.values().stream().noneMatch(input -> input.symlinks().contains(flow.source()))
                    && inputs.size() <= MAX_PAIRS) {
                inputs.putIfAbsent(flow.source(), new Dataset(flow.source(), List.of(), List.of()));
            }
        }));
        if ((long) Math.max(1, inputs.size()) * Math.max(1, outputs.size()) > MAX_PAIRS
                || outputs.stream().mapToInt(output -> output.flows().size()).sum() > MAX_FLOWS) {
            throw Refusal.badRequest("The event is too large: it may join %d pairs of datasets, and %d pairs of columns"
                    .formatted(MAX_PAIRS, MAX_FLOWS));
        }
        return new Report(List.copyOf(inputs.values()), outputs);
    }

    private static List<Dataset> datasets(Fields event, String list) {
        return !event.has(list)
                ? List.of()
                : event.objects(list).stream()
                        .map(dataset -> new Dataset(
                                nameIn(dataset),
                                facet(dataset, "symlinks").filter(facet -> facet.has("identifiers")).stream()
                                        .flatMap(facet -> facet.objects("identifiers").stream())
                                        .limit(MAX_SYMLINKS)
                                        .map(Report::nameIn)
                                        .toList(),
                                facet(dataset, "columnLineage")
                                        .filter(facet -> facet.has("fields"))
                                        .map(facet -> flows(facet.object("fields")))
                                        .orElse(List.of())))
                        .toList();
    }

    private static List<Flow> flows(Fields columns) {
        return columns.node()
                .propertyStream()
                .map(Map.Entry::getKey)
                .flatMap(to -> columns.object(to).objects("inputFields").stream()
                        .map(input -> new Flow(nameIn(input), text("field", input.text("field")), text("field", to))))
                .toList();
    }

    private static Optional<Fields> facet(Fields dataset, String name) {
        return Optional.of(dataset)
                .filter(one -> one.has("facets"))
                .map(one -> one.object("facets"))
                .filter(facets -> facets.has(name))
                .map(facets -> facets.object(name));
    }

    private static Name nameIn(Fields named) {
        return new Name(text("namespace", named.text("namespace")), text("name", named.text("name")));
    }

    private static String text(String field, String text) {
        if (text.isBlank() || text.length() > MAX_NAME || text.chars().anyMatch(Character::isISOControl)) {
            throw Refusal.badRequest(
                    "A '%s' takes 1 to %d characters, none of them a control character".formatted(field, MAX_NAME));
        }
        return text;
    }
}
