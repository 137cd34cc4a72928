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
import io.floegate.gateway.cli.client.Received;
import io.floegate.gateway.cli.client.Terminal;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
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
    private static final String BLOCK_HELP = "A tag that does not pass, as when the job hashes the column. Repeatable.";

    private final Terminal terminal;

    public LineageCommand(Terminal terminal) {
        this.terminal = terminal;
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
