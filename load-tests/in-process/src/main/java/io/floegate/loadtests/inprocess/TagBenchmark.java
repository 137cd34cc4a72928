package io.floegate.loadtests.inprocess;

import io.floegate.eventlog.model.TagName;
import io.floegate.gateway.enforce.Policies;
import java.io.PrintStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.BiConsumer;

/**
 * What a change of tags or lineage costs for each object that it reaches, and what tags add to a decision.
 *
 * @param tables a multiple of 100, over 1,000
 */
public record TagBenchmark(int tables, int rounds) {
    private static final int FEW = 10;
    private static final int SOME = 1000;
    private static final int SMALL_GRAPH = 100;

    /** What the figures are about, as the states themselves tell it. */
    record Result(long edges, List<Integer> reached, List<List<TagName>> tagsOfLoaded) {}

    public static void main(String[] args) {
        new TagBenchmark(100_000, 7).run(System.out);
    }

    Result run(PrintStream out) {
        var realm = new LinkedRealm(List.of(FEW, SOME, tables));
        long edges = realm.linked().tags().lineage().edges().count();
        out.printf(
                "%s tables, %s edges, %s cores, Java %s%n",
                tables, edges, Runtime.getRuntime().availableProcessors(), Runtime.version());
        return new Result(edges, changes(out, realm), decisions(out, realm));
    }

    private List<Integer> changes(PrintStream out, LinkedRealm realm) {
        record Row(int tables, TagChange change, int reached, List<Double> micros) {}
        var rows = new ArrayList<Row>();
        BiConsumer<LinkedRealm, Integer> add = (graph, reach) -> TagChange.at(graph.linked(), graph.reaching(reach))
                .forEach(change ->
                        rows.add(new Row(graph.tables().size(), change, change.reached(), new ArrayList<>())));
        add.accept(new LinkedRealm(List.of(FEW, SMALL_GRAPH)), FEW);
        List.of(FEW, SOME, tables).forEach(reach -> add.accept(realm, reach));
        for (int round = 0; round < rounds; round++) {
            rows.forEach(row -> row.micros().add(row.change().cpuMicros(Math.max(1, tables / 2 / row.reached()))));
        }
        out.printf("%-12s %8s %8s %12s %12s%n", "change", "tables", "reached", "CPU us", "us/reached");
        for (Row row : rows) {
            double micros = Meter.median(row.micros());
            out.printf(
                    Locale.ROOT,
                    "%-12s %8d %8d %12.0f %12.2f%n",
                    row.change().name(),
                    row.tables(),
                    row.reached(),
                    micros,
                    micros / row.reached());
        }
        return rows.stream().map(Row::reached).toList();
    }

    private List<List<TagName>> decisions(PrintStream out, LinkedRealm realm) {
        var policies = new Policies();
        policies.prepare(realm.unlinked(), 1);
        List<TagDecisions> cases = TagDecisions.in(realm, SOME, policies);
        for (int round = 0; round < 15 * rounds; round++) {
            cases.forEach(warmUp -> warmUp.measure(policies, 1));
        }
        out.printf("%-12s %16s %16s %8s%n", "load", "CPU us, no tags", "with tags", "ratio");
        for (TagDecisions loads : cases) {
            TagDecisions.Cost cost = loads.measure(policies, 10 * rounds);
            out.printf(
                    Locale.ROOT,
                    "%-12s %16.1f %16.1f %8.2f%n",
                    loads.name(),
                    cost.microsWithout(),
                    cost.microsWith(),
                    cost.ratio());
        }
        return cases.stream().map(TagDecisions::tags).toList();
    }
}
