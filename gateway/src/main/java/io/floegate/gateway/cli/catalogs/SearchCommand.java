package io.floegate.gateway.cli.catalogs;

import static io.floegate.gateway.cli.client.GatewayClient.fields;
import static io.floegate.gateway.cli.client.GatewayClient.own;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.Internal;
import io.floegate.gateway.cli.client.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Internal
@Command(
        name = "search",
        description = "Find catalogs, namespaces, tables and views by a part of their name, a column's or a tag's.")
public final class SearchCommand implements Runnable {
    @Parameters(paramLabel = "TEXT")
    String text;

    @Option(names = "--limit", paramLabel = "N", description = "Default: 100.")
    @Nullable
    Integer limit;

    private final Terminal terminal;

    public SearchCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        JsonNode reply = terminal.connect().get(own("search"), fields("text", text, "limit", limit));
        terminal.show(
                reply,
                unused -> terminal.table(
                        reply.path("results"), "OBJECT=/on", "KIND=/kind", "COLUMNS=/columns", "TAGS=/tags"));
        terminal.warnIfCut(reply, "there are more results: raise --limit");
        reply.path("incomplete")
                .forEach(catalog ->
                        terminal.warn("the catalog %s has not been listed to its end yet".formatted(catalog.asText())));
    }
}
