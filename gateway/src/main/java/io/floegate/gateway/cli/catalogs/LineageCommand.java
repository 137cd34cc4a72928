package io.floegate.gateway.cli.catalogs;

import static io.floegate.gateway.cli.client.GatewayClient.fields;
import static io.floegate.gateway.cli.client.GatewayClient.own;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.Internal;
import io.floegate.gateway.cli.client.Terminal;
import java.util.List;
import java.util.Map;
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
        List<Map<String, Object>> pairs = columns == null
                ? null
                : columns.stream()
                        .map(pair -> pair.split("=", 2))
                        .map(names -> fields("from", names[0], "to", names[names.length - 1]))
                        .toList();
        JsonNode edge = terminal.connect()
                .send(
                        "POST",
                        own("lineage"),
                        fields(
                                "source",
                                source,
                                "target",
                                target,
                                "columns",
                                pairs,
                                "propagation",
                                propagation,
                                "block",
                                block));
        terminal.show(edge, this::table);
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
                        .send(
                                "PUT",
                                own("lineage"),
                                fields(
                                        "source",
                                        source,
                                        "target",
                                        target,
                                        "propagation",
                                        propagation,
                                        "block",
                                        block,
                                        "unblock",
                                        unblock)),
                changed -> table(changed.path("edges")));
    }

    @Command(
            description =
                    "Remove an edge, and the tags that came by it alone. A job that reports it again brings it back.")
    void remove(@Parameters(paramLabel = "SOURCE") String source, @Parameters(paramLabel = "TARGET") String target) {
        terminal.show(
                terminal.connect().send("POST", own("lineage", "removals"), fields("source", source, "target", target)),
                removed -> terminal.say("Removed the edge from %s to %s.".formatted(source, target)));
    }

    @Command(description = "List the edges that lead to an object, and on from it.")
    void show(
            @Parameters(paramLabel = "OBJECT", description = TagCommand.OBJECT_HELP) String object,
            @Option(names = "--depth", paramLabel = "N", description = "How many steps each way. Default: 100.")
                    @Nullable
                    Integer depth) {
        JsonNode graph = terminal.connect().get(own("lineage"), fields("on", object, "depth", depth));
        terminal.show(graph, all -> table(all.path("edges")));
        terminal.warnIfCut(graph, "there are more edges: lower --depth");
    }

    private void table(JsonNode edges) {
        terminal.table(
                edges,
                "SOURCE=/source",
                "TARGET=/target",
                "PROPAGATION=/propagation",
                "BLOCKED=/blocked",
                "ANY COLUMN=/whole",
                "COLUMNS=/columns");
    }
}
