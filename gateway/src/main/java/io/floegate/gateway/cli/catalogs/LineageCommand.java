package io.floegate.gateway.cli.catalogs;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.api.LineageEndpoints;
import io.floegate.gateway.api.LineageEndpoints.CopiedColumn;
import io.floegate.gateway.api.LineageEndpoints.EdgeChange;
import io.floegate.gateway.api.LineageEndpoints.EdgeEnds;
import io.floegate.gateway.api.LineageEndpoints.EdgeView;
import io.floegate.gateway.api.LineageEndpoints.LineageGraph;
import io.floegate.gateway.api.LineageEndpoints.LineageQuery;
import io.floegate.gateway.api.LineageEndpoints.NewEdge;
import io.floegate.gateway.api.ReportingEndpoints;
import io.floegate.gateway.api.ReportingEndpoints.ById;
import io.floegate.gateway.api.ReportingEndpoints.DatasetMapping;
import io.floegate.gateway.api.ReportingEndpoints.MappingView;
import io.floegate.gateway.api.ReportingEndpoints.SuggestionView;
import io.floegate.gateway.api.ReportingEndpoints.UnmatchedView;
import io.floegate.gateway.cli.client.Received;
import io.floegate.gateway.cli.client.Terminal;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Internal
@Command(
        name = "lineage",
        description = "Say where data goes, so that its tags go with it.",
        synopsisSubcommandLabel = "COMMAND")
public final class LineageCommand {
    private static final String PROPAGATION_HELP = "Which way tags go: ONE_TO_TWO, TWO_TO_ONE, BOTH or NONE.";
    private static final String DATASET_HELP = "Its URI, as 'floegate lineage unmatched' lists it.";
    private static final String BLOCK_HELP = "A tag that does not pass, as when the job hashes the column. Repeatable.";

    private final Terminal terminal;

    public LineageCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    public CommandLine withSubcommands() {
        return new CommandLine(this).addSubcommand(new LineageKeyCommand(terminal));
    }

    @Command(description = "Add an edge, or add columns to one.", sortOptions = false)
    void add(
            @Parameters(paramLabel = "SOURCE", description = TagCommand.OBJECT_HELP) String source,
            @Parameters(paramLabel = "TARGET") String target,
            @Option(
                            names = "--column",
                            paramLabel = "FROM=TO",
                            description = "A column that is copied. Repeatable. Default: any may end up anywhere.")
                    @Nullable
                    List<String> columns,
            @Option(names = "--propagation", paramLabel = "WAY", description = PROPAGATION_HELP) @Nullable
                    String propagation,
            @Option(names = "--block", paramLabel = "TAG", description = BLOCK_HELP) @Nullable List<String> block) {
        List<CopiedColumn> pairs = columns == null
                ? null
                : columns.stream()
                        .map(pair -> pair.split("=", 2))
                        .map(names -> new CopiedColumn(names[0], names[names.length - 1]))
                        .toList();
        terminal.show(
                terminal.connect().call(LineageEndpoints.ADD, new NewEdge(source, target, pairs, propagation, block)),
                edge -> table(List.of(edge)));
    }

    @Command(description = "Change which tags pass an edge.", sortOptions = false)
    void change(
            @Parameters(paramLabel = "SOURCE") String source,
            @Parameters(paramLabel = "TARGET") String target,
            @Option(names = "--propagation", paramLabel = "WAY", description = PROPAGATION_HELP) @Nullable
                    String propagation,
            @Option(names = "--block", paramLabel = "TAG", description = BLOCK_HELP) @Nullable List<String> block,
            @Option(names = "--unblock", paramLabel = "TAG") @Nullable List<String> unblock) {
        terminal.show(
                terminal.connect()
                        .call(LineageEndpoints.CHANGE, new EdgeChange(source, target, propagation, block, unblock)),
                changed -> table(changed.edges()));
    }

    @Command(
            description =
                    "Remove an edge, and the tags that came by it alone. A job that reports it again brings it back.")
    void remove(@Parameters(paramLabel = "SOURCE") String source, @Parameters(paramLabel = "TARGET") String target) {
        terminal.show(
                terminal.connect().call(LineageEndpoints.REMOVE, new EdgeEnds(source, target)),
                removed -> terminal.say("Removed the edge from %s to %s.".formatted(source, target)));
    }

    @Command(description = "List the edges that lead to an object, and on from it.")
    void show(
            @Parameters(paramLabel = "OBJECT", description = TagCommand.OBJECT_HELP) String object,
            @Option(names = "--depth", paramLabel = "N", description = "How many steps each way. Default: 100.")
                    @Nullable
                    Integer depth) {
        Received<LineageGraph> graph = terminal.connect()
                .call(LineageEndpoints.SHOW, new LineageQuery(object, null, Objects.toString(depth, null)));
        terminal.show(graph, all -> table(all.edges()));
        terminal.warnIf(graph.value().truncated(), "there are more edges: lower --depth");
    }

    @Command(description = "List the reported datasets that match no table, and those that were mapped.")
    void unmatched() {
        terminal.show(terminal.connect().call(ReportingEndpoints.LIST_UNMATCHED), all -> {
            terminal.table(all.datasets())
                    .column("DATASET", UnmatchedView::dataset)
                    .column("WRITTEN FROM", UnmatchedView::sources)
                    .column("TAGS", UnmatchedView::tags)
                    .column("READ INTO", UnmatchedView::targets)
                    .column("REPORTER", UnmatchedView::reporter)
                    .column("JOB", UnmatchedView::job)
                    .column("RUNNING", UnmatchedView::awaited)
                    .column("REPORTED", UnmatchedView::reportedAt)
                    .print();
            if (!all.mappings().isEmpty()) {
                terminal.table(all.mappings())
                        .column("DATASET", MappingView::dataset)
                        .column("MAPPED TO", mapping -> Objects.requireNonNullElse(mapping.to(), "(no table)"))
                        .print();
            }
        });
    }

    @Command(
            description =
                    "Say which table or view a reported dataset is. It gets the dataset's edges, past and future.")
    void map(
            @Parameters(paramLabel = "DATASET", description = DATASET_HELP) String dataset,
            @Parameters(paramLabel = "TABLE") String table) {
        terminal.show(
                terminal.connect().call(ReportingEndpoints.MAP, new DatasetMapping(dataset, table)),
                done -> terminal.say("%s now means %s. Edges added or widened: %d."
                        .formatted(done.mapping().dataset(), done.mapping().to(), done.edges())));
    }

    @Command(
            description =
                    "Say that a reported dataset, and all under it, is no table, so that it is not listed again. It undoes a mapping.")
    void ignore(@Parameters(paramLabel = "DATASET", description = DATASET_HELP) String dataset) {
        terminal.show(
                terminal.connect().call(ReportingEndpoints.MAP, new DatasetMapping(dataset, null)),
                done -> terminal.say("%s now counts as an outside dataset."
                        .formatted(done.mapping().dataset())));
    }

    @Command(description = "List the copies of tagged tables that jobs may have made without reporting them.")
    void suggestions() {
        terminal.show(
                terminal.connect().call(ReportingEndpoints.LIST_SUGGESTIONS),
                all -> terminal.table(all.suggestions())
                        .column("ID", SuggestionView::id)
                        .column("SOURCE", SuggestionView::source)
                        .column("TARGET", SuggestionView::target)
                        .column("TAGS", SuggestionView::tags)
                        .column("PRINCIPAL", SuggestionView::principal)
                        .column("ACTOR", SuggestionView::actor)
                        .column("JOB", SuggestionView::job)
                        .column("READ", SuggestionView::accessedAt)
                        .column("COMMITTED", SuggestionView::committedAt)
                        .print());
    }

    @Command(description = "Add a suggested edge, by which the target takes all of the source's tags.")
    void accept(@Parameters(paramLabel = "ID") String id) {
        terminal.show(
                terminal.connect().call(ReportingEndpoints.ACCEPT, new ById(id)),
                one -> terminal.say("Added the edge from %s to %s.".formatted(one.source(), one.target())));
    }

    @Command(description = "Dismiss a suggested edge. That pair of tables is not suggested again.")
    void dismiss(@Parameters(paramLabel = "ID") String id) {
        terminal.show(
                terminal.connect().call(ReportingEndpoints.DISMISS, new ById(id)),
                one -> terminal.say("Dismissed the edge from %s to %s.".formatted(one.source(), one.target())));
    }

    private void table(List<EdgeView> edges) {
        terminal.table(edges)
                .column("SOURCE", EdgeView::source)
                .column("TARGET", EdgeView::target)
                .column("PROPAGATION", EdgeView::propagation)
                .column("BLOCKED", EdgeView::blocked)
                .column("ANY COLUMN", EdgeView::whole)
                .column("COLUMNS", EdgeView::columns)
                .print();
    }
}
