package io.floegate.gateway.lineage;

import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.DatasetUris;
import io.floegate.gateway.http.Fields;
import io.floegate.gateway.http.Refusal;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What an OpenLineage event says of the way that data went. The rest of it is not kept. */
record LineageReport(List<Dataset> inputs, List<Dataset> outputs) {
    private static final int MAX_PAIRS = 1000;
    private static final int MAX_FLOWS = 20_000;
    private static final int MAX_SYMLINKS = 8;
    private static final int MAX_NAME = 1000;
    private static final String UNKNOWN = "dataset";

    record Name(String namespace, String name) {
        /** OpenLineage's two parts as one URI. A namespace such as {@code file} or {@code bigquery} is just a scheme. */
        String uri() {
            String path = name.replaceFirst("^/+", "");
            if (namespace.contains(":")) {
                return DatasetUris.plain(Asset.isOutside(namespace) ? namespace : UNKNOWN + "://" + namespace) + "/"
                        + path;
            }
            String scheme = namespace.replaceAll("[^\\w+-]", "-");
            return (Asset.isOutside(scheme + ":") ? scheme : UNKNOWN + scheme)
                    + (name.startsWith("/") ? ":///" : "://")
                    + path;
        }

        boolean isKafka() {
            return namespace.regionMatches(true, 0, "kafka:", 0, "kafka:".length());
        }

        /** A table of Flink's may read several topics, which it lists in one name. */
        Stream<Name> each() {
            return isKafka() && name.contains(";")
                    ? Pattern.compile(";").splitAsStream(name).map(topic -> new Name(namespace, topic.strip()))
                    : Stream.of(this);
        }
    }

    /** @param flows into its columns; none if the event does not tell */
    record Dataset(Name name, List<Name> symlinks, List<Flow> flows) {}

    /** @param to absent if it bears on all of the output, as a filter or a join key does */
    record Flow(Name source, String from, @Nullable String to) {}

    /** A run event or a job event. A dataset event has neither inputs nor outputs, and so tells nothing. */
    static LineageReport parse(Fields event) {
        event.text("eventTime");
        if (!event.has("dataset")) {
            nameIn(event.object("job"));
        }
        List<Dataset> outputs = datasets(event, "outputs");
        var inputs = new LinkedHashMap<Name, Dataset>();
        datasets(event, "inputs").forEach(input -> inputs.put(input.name(), input));
        // Column lineage may name a source that the list of inputs lacks.
        Set<Name> aliases = inputs.values().stream()
                .flatMap(input -> input.symlinks().stream())
                .collect(Collectors.toSet());
        outputs.stream()
                .flatMap(output -> output.flows().stream())
                .map(Flow::source)
                .filter(source -> !aliases.contains(source))
                .forEach(source -> inputs.putIfAbsent(source, new Dataset(source, List.of(), List.of())));
        if (count(inputs.values()) * count(outputs) > MAX_PAIRS
                || outputs.stream().mapToInt(output -> output.flows().size()).sum() > MAX_FLOWS) {
            throw Refusal.badRequest("The event is too large: it may join %d pairs of datasets, and %d pairs of columns"
                    .formatted(MAX_PAIRS, MAX_FLOWS));
        }
        return new LineageReport(List.copyOf(inputs.values()), outputs);
    }

    private static long count(Collection<Dataset> datasets) {
        return Math.max(
                1, datasets.stream().flatMap(dataset -> dataset.name().each()).count());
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
                                        .map(LineageReport::nameIn)
                                        .toList(),
                                facet(dataset, "columnLineage")
                                        .filter(facet -> facet.has("fields"))
                                        .map(LineageReport::flows)
                                        .orElse(List.of())))
                        .toList();
    }

    private static List<Flow> flows(Fields facet) {
        Fields columns = facet.object("fields");
        List<Flow> copied = columns.node()
                .propertyStream()
                .map(Map.Entry::getKey)
                .flatMap(to ->
                        columns.object(to).objects("inputFields").stream().map(input -> flow(input, text("field", to))))
                .toList();
        // Spark sends no fields at all where there would be too many, so the rest alone tells nothing.
        return copied.isEmpty() || !facet.has("dataset")
                ? copied
                : Stream.concat(
                                copied.stream(),
                                facet.objects("dataset").stream().map(input -> flow(input, null)))
                        .toList();
    }

    private static Flow flow(Fields input, @Nullable String to) {
        return new Flow(nameIn(input), text("field", input.text("field")), to);
    }

    private static Optional<Fields> facet(Fields dataset, String name) {
        return Optional.of(dataset)
                .filter(one -> one.has("facets"))
                .map(one -> one.object("facets"))
                .filter(facets -> facets.has(name))
                .map(facets -> facets.object(name));
    }

    /** Flink leaves the namespace empty where a table's connector gives none. */
    private static Name nameIn(Fields named) {
        String namespace = named.text("namespace");
        return new Name(namespace.isEmpty() ? "" : text("namespace", namespace), text("name", named.text("name")));
    }

    private static String text(String field, String text) {
        if (text.isBlank() || text.length() > MAX_NAME || text.chars().anyMatch(Character::isISOControl)) {
            throw Refusal.badRequest(
                    "A '%s' takes 1 to %d characters, none of them a control character".formatted(field, MAX_NAME));
        }
        return text;
    }
}
