package io.floegate.gateway.cli.catalogs;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.api.CatalogEndpoints;
import io.floegate.gateway.api.CatalogEndpoints.SearchHit;
import io.floegate.gateway.api.CatalogEndpoints.SearchQuery;
import io.floegate.gateway.api.CatalogEndpoints.SearchResults;
import io.floegate.gateway.api.GrantEndpoints.Place;
import io.floegate.gateway.cli.client.Received;
import io.floegate.gateway.cli.client.Terminal;
import java.util.Objects;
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
        Received<SearchResults> reply = terminal.connect()
                .call(CatalogEndpoints.SEARCH, new SearchQuery(text, Objects.toString(limit, null), null));
        terminal.show(
                reply,
                found -> terminal.table(found.results())
                        .column("OBJECT", SearchHit::place, Place::on)
                        .column("KIND", SearchHit::place, Place::kind)
                        .column("COLUMNS", SearchHit::columns)
                        .column("TAGS", SearchHit::tags)
                        .print());
        terminal.warnIf(reply.value().truncated(), "there are more results: raise --limit");
        reply.value()
                .incomplete()
                .forEach(catalog ->
                        terminal.warn("the catalog %s has not been listed to its end yet".formatted(catalog)));
    }
}
