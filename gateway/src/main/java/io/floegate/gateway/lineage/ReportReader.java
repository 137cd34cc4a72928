package io.floegate.gateway.lineage;

import static java.util.Map.entry;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.gateway.http.Fields;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.lineage.LineageReport.Dataset;
import io.floegate.gateway.lineage.LineageReport.Flow;
import io.floegate.gateway.lineage.LineageReport.Write;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads one OpenLineage event: its inputs and outputs, their {@code columnLineage}, and the explicit {@code lineage} facets. */
final class ReportReader {
    private static final int MAX_PAIRS = 1000;
    private static final int MAX_FLOWS = 20_000;
    private static final int MAX_SYMLINKS = 8;
    private static final int MAX_NAME = 1000;
    private static final Pattern SPARK_JOB =
            Pattern.compile("\\.(append_data|overwrite_by_expression|command_result|\\w+_as_select)\\b");
    private static final Pattern SELECT = Pattern.compile("(?i)\\bselect\\b");
    private static final Pattern FROM = Pattern.compile("(?i)\\bfrom\\b");

    /** By each of their names. Facets refer to datasets by name alone, and may name one that is not listed. */
    private final Map<DatasetName, Dataset> datasets = new HashMap<>();

    private final Set<Dataset> listedInputs = new LinkedHashSet<>();

    /** What a job stands for, where explicit lineage names one as a source. */
    private final Set<Dataset> readByJobs = new LinkedHashSet<>();

    private final String sql;
    private int flows;

    private ReportReader(String sql) {
        this.sql = sql;
    }

    static LineageReport read(Fields event) {
        event.text("eventTime");
        Optional<Fields> job = event.has("dataset") ? Optional.empty() : Optional.of(event.object("job"));
        var reader = new ReportReader(event.node().at("/job/facets/sql/query").asText());
        return new LineageReport(reader.runOf(event, job), reader.writes(event, job));
    }

    private LineageReport.Run runOf(Fields event, Optional<Fields> job) {
        JsonNode facets = event.node().at("/job/facets");
        String id = event.node().at("/run/runId").textValue();
        String name = job.map(named -> nameIn(named).name()).orElse("");
        boolean spark = facets.at("/jobType/integration").asText().equalsIgnoreCase("spark")
                || SPARK_JOB.matcher(name).find();

        return new LineageReport.Run(
                name,
                id,
                spark ? event.node().at("/run/facets/parent/run/runId").textValue() : null,
                id == null
                        || !Set.of("START", "RUNNING")
                                .contains(event.node().path("eventType").asText()),
                SELECT.matcher(sql).find() && FROM.matcher(sql).find());
    }

    private List<Write> writes(Fields event, Optional<Fields> job) {
        var outputs = new LinkedHashMap<Dataset, List<Fields>>();
        list(event, "inputs").forEach(input -> listedInputs.add(declare(input)));
        (job.isEmpty() ? List.of(event.object("dataset")) : list(event, "outputs"))
                .forEach(output -> outputs.computeIfAbsent(declare(output), first -> new ArrayList<>())
                        .add(output));
        var explicit = new LinkedHashMap<Dataset, List<Fields>>();
        readByJobs.addAll(listedInputs);
        for (Fields entry : job.flatMap(own -> facet(own, "lineage"))
                .map(facet -> list(facet, "entries"))
                .orElse(List.of())) {
            if (isJob(entry)) {
                list(entry, "inputs").stream()
                        .filter(input -> !isJob(input))
                        .forEach(input -> readByJobs.add(named(input)));
            } else {
                outputs.putIfAbsent(named(entry), List.of());
                explicit.computeIfAbsent(named(entry), first -> new ArrayList<>())
                        .add(entry);
            }
        }
        var writes = new ArrayList<Write>();
        long pairs = 0;
        for (var output : outputs.entrySet()) {
            Write write = write(
                    output.getKey(),
                    output.getValue(),
                    explicit.getOrDefault(output.getKey(), List.of()),
                    outputs.size() == 1);
            pairs += count(write.inputs()) * count(List.of(write.output()));
            requireWithinLimits(pairs);
            writes.add(write);
        }
        return writes;
    }

    /**
     * Explicit lineage says which of the event's inputs feed this output. Without it, all do.
     *
     * @param only whether it is the event's only output, and so the one that its SQL fills
     */
    private Write write(Dataset output, List<Fields> listings, List<Fields> entries, boolean only) {
        List<Fields> explicit =
                Stream.concat(entries.stream(), facets(listings, "lineage")).toList();

        var inputs = new LinkedHashSet<>(
                explicit.stream().anyMatch(ReportReader::namesItsSources) ? Set.of() : listedInputs);
        var found = new ArrayList<Flow>();
        facets(listings, "columnLineage").forEach(facet -> {
            addFields(facet, "inputFields", found);
            list(facet, "dataset").forEach(input -> add(input, null, found));
        });
        for (Fields entry : explicit) {
            addFields(entry, "inputs", found);
            for (Fields input : list(entry, "inputs")) {
                if (input.has("field")) {
                    add(input, null, found);
                } else {
                    inputs.addAll(sourcesIn(input));
                }
            }
        }
        found.forEach(flow -> inputs.add(flow.source()));
        List<String> schema = facets(listings, "schema")
                .flatMap(facet -> facet.node().path("fields").valueStream())
                .map(field -> field.path("name").asText())
                .toList();
        Set<String> sourceless = only ? SelectList.sourceless(sql, schema) : Set.of();
        boolean replaces = !schema.isEmpty()
                && facets(listings, "lifecycleStateChange")
                        .anyMatch(facet -> facet.node()
                                .path("lifecycleStateChange")
                                .asText()
                                .equals("OVERWRITE"));
        return new Write(output, List.copyOf(inputs), found, schema, sourceless, replaces);
    }

    private static boolean namesItsSources(Fields entry) {
        JsonNode fields = entry.node().path("fields");
        return fields.isEmpty()
                ? entry.has("inputs")
                : fields.valueStream().noneMatch(field -> field.path("inputs").isEmpty());
    }

    private void addFields(Fields facet, String sources, List<Flow> found) {
        if (facet.has("fields")) {
            Fields columns = facet.object("fields");
            columns.node()
                    .fieldNames()
                    .forEachRemaining(to ->
                            list(columns.object(to), sources).forEach(input -> add(input, text("field", to), found)));
        }
    }

    private void add(Fields input, @Nullable String to, List<Flow> found) {
        for (Dataset source : sourcesIn(input)) {
            found.add(new Flow(source, input.has("field") ? text("field", input.text("field")) : null, to));
        }
    }

    private Collection<Dataset> sourcesIn(Fields input) {
        Collection<Dataset> sources = isJob(input) ? readByJobs : List.of(named(input));
        flows += sources.size();
        requireWithinLimits(0);
        return sources;
    }

    private void requireWithinLimits(long pairs) {
        if (pairs > MAX_PAIRS || flows > MAX_FLOWS) {
            throw Refusal.badRequest("The event is too large: it may join %d pairs of datasets, and %d pairs of columns"
                    .formatted(MAX_PAIRS, MAX_FLOWS));
        }
    }

    private Dataset declare(Fields listed) {
        var dataset = new Dataset(
                nameIn(listed),
                facet(listed, "symlinks").stream()
                        .flatMap(facet -> list(facet, "identifiers").stream())
                        .limit(MAX_SYMLINKS)
                        .map(ReportReader::nameIn)
                        .toList(),
                facet(listed, "catalog").stream()
                        .flatMap(facet -> Stream.of("warehouseUri", "name")
                                .flatMap(member -> Stream.ofNullable(
                                        facet.node().path(member).textValue())))
                        .toList());
        // A table that is both read and written must come out as one dataset.
        Dataset known = datasets.get(dataset.name());
        Dataset same = known != null
                        && known.name().equals(dataset.name())
                        && known.symlinks().containsAll(dataset.symlinks())
                ? known
                : dataset;
        datasets.put(same.name(), same);
        same.symlinks().forEach(name -> datasets.putIfAbsent(name, same));
        return same;
    }

    private Dataset named(Fields reference) {
        return datasets.computeIfAbsent(nameIn(reference), name -> new Dataset(name, List.of(), List.of()));
    }

    private static boolean isJob(Fields reference) {
        return reference.node().path("type").asText().equalsIgnoreCase("JOB");
    }

    private static long count(Collection<Dataset> datasets) {
        return Math.max(
                1, datasets.stream().flatMap(dataset -> dataset.name().each()).count());
    }

    private static List<Fields> list(Fields owner, String name) {
        return owner.has(name) ? owner.objects(name) : List.of();
    }

    private static Stream<Fields> facets(List<Fields> owners, String name) {
        return owners.stream().flatMap(owner -> facet(owner, name).stream());
    }

    private static Optional<Fields> facet(Fields owner, String name) {
        return Optional.of(owner)
                .filter(one -> one.has("facets"))
                .map(one -> one.object("facets"))
                .filter(facets -> facets.has(name))
                .map(facets -> facets.object(name));
    }

    /** Flink leaves the namespace empty where a table's connector gives none. */
    private static DatasetName nameIn(Fields named) {
        String namespace = named.text("namespace");
        return new DatasetName(
                namespace.isEmpty() ? "" : text("namespace", namespace), text("name", named.text("name")));
    }

    private static String text(String field, String text) {
        if (text.isBlank() || text.length() > MAX_NAME || text.chars().anyMatch(Character::isISOControl)) {
            throw Refusal.badRequest(
                    "A '%s' takes 1 to %d characters, none of them a control character".formatted(field, MAX_NAME));
        }
        return text;
    }
}
