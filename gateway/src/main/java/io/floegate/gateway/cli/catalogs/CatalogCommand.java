package io.floegate.gateway.cli.catalogs;

import static io.floegate.gateway.cli.client.GatewayClient.fields;
import static io.floegate.gateway.cli.client.GatewayClient.own;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.Internal;
import io.floegate.gateway.cli.Main;
import io.floegate.gateway.cli.client.Failure;
import io.floegate.gateway.cli.client.GatewayClient;
import io.floegate.gateway.cli.client.Terminal;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Internal
@Command(
        name = "catalog",
        description = "Look at the catalogs behind the gateway, and keep their inventory.",
        synopsisSubcommandLabel = "COMMAND")
public final class CatalogCommand {
    private static final int POLL_MILLIS = 250;
    private static final int POLLS_PER_LINE = 8;
    private static final int MAX_STRAYS = 120;

    private final Terminal terminal;

    public CatalogCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Command(description = "List the catalogs that you can see.")
    void list() {
        terminal.show(
                terminal.connect().get(own("catalogs")),
                all -> terminal.table(
                        all.path("catalogs"),
                        "NAME=/name",
                        "ENVIRONMENT=/environment",
                        "READ-ONLY=/readOnly",
                        "IN SHADOW MODE UNTIL=/shadowUntil"));
    }

    @Command(description = "Look at every table upstream, to learn what was made or moved behind the gateway's back.")
    int sync(
            @Parameters(paramLabel = "NAME", arity = "0..1", description = "Default: each catalog that you manage.")
                    @Nullable
                    String name)
            throws InterruptedException {
        GatewayClient gateway = terminal.connect();
        List<String> names =
                name != null ? List.of(name) : gateway.get(own("catalogs")).findValuesAsText("name");
        ArrayNode runs = JsonNodeFactory.instance.arrayNode();
        for (String catalog : names) {
            try {
                runs.add(follow(gateway, gateway.send("POST", own("syncs"), fields("catalog", catalog))));
            } catch (Failure failure) {
                if (name != null || failure.httpStatus() != 403) {
                    throw failure;
                }
            }
        }
        if (runs.isEmpty()) {
            throw new Failure(403, "You manage no catalog: a sync takes CATALOG_MANAGE_ACCESS on it");
        }
        terminal.show(JsonNodeFactory.instance.objectNode().set("syncs", runs), all -> {
            terminal.table(
                    runs,
                    "CATALOG=/catalog",
                    "STATE=/state",
                    "NAMESPACES=/namespaces",
                    "TABLES AND VIEWS=/objects",
                    "UNREADABLE=/unreadable");
            runs.forEach(run -> run.path("problems").forEach(problem -> terminal.warn(problem.asText())));
        });
        return runs.findValuesAsText("state").contains("failed") ? Main.ERROR : 0;
    }

    @Command(
            description =
                    "List where dropped and moved tables have left files, which stay under the rights on those tables.")
    void leftovers(
            @Parameters(paramLabel = "NAME") String name,
            @Option(
                            names = "--release",
                            paramLabel = "LOCATION",
                            description = "Open the files there to whichever table lies there, or comes to.")
                    @Nullable
                    String location) {
        GatewayClient gateway = terminal.connect();
        JsonNode reply = location == null
                ? gateway.get(own("leftovers"), fields("catalog", name))
                : gateway.send("POST", own("leftovers", "releases"), fields("catalog", name, "location", location));
        terminal.warnIfCut(reply);
        terminal.show(
                reply,
                all -> terminal.table(
                        all.path("leftovers"),
                        location == null ? "LOCATION=/location" : "RELEASED=/location",
                        "LEFT BY=/table"));
    }

    @Command(description = "Show what a catalog's name stands for. Exits with 1 if the log has pinned something else.")
    int manifest(@Parameters(paramLabel = "NAME") String name) {
        JsonNode manifest = terminal.connect().get(own("manifest"), fields("catalog", name));
        showManifest(manifest);
        return manifest.path("accepted").asBoolean() ? 0 : Main.NO;
    }

    @Command(description = "Pin the uri, warehouse, branch and environment that the node now has for a catalog.")
    void accept(
            @Parameters(paramLabel = "NAME") String name,
            @Option(
                            names = "--same-tables",
                            description = "The upstream has only moved: keep the grants on its tables and views.")
                    boolean sameTables) {
        GatewayClient gateway = terminal.connect();
        JsonNode seen = gateway.get(own("manifest"), fields("catalog", name));
        Map<String, Object> body = fields("catalog", name, "sameTables", sameTables);
        Stream.of("uriHash", "warehouse", "environment", "branch").forEach(field -> body.put(field, seen.get(field)));
        showManifest(gateway.send("PUT", own("manifest"), body));
    }

    @Command(description = "Have the node read its configuration again, and adopt its catalogs.")
    void reload() {
        terminal.show(
                terminal.connect().send("POST", own("reload"), null),
                change -> terminal.table(
                        ((ObjectNode) change).put("node", "reloaded"),
                        "NODE=/node",
                        "ADDED=/added",
                        "CHANGED=/changed",
                        "REMOVED=/removed"));
    }

    private void showManifest(JsonNode manifest) {
        terminal.show(
                manifest,
                one -> terminal.table(
                        one,
                        "NAME=/name",
                        "FLAVOR=/flavor",
                        "URI HASH=/uriHash",
                        "WAREHOUSE=/warehouse",
                        "BRANCH=/branch",
                        "FILEIO=/fileIO",
                        "LOGIN=/credentialSubject",
                        "ENVIRONMENT=/environment",
                        "ACCEPTED=/accepted"));
    }

    /** Only the node that runs a sync knows of it, so behind a load balancer an answer may be about an older run. */
    private JsonNode follow(GatewayClient gateway, JsonNode started) throws InterruptedException {
        String catalog = started.path("catalog").asText();
        Instant start = Instant.parse(started.path("startedAt").asText());
        JsonNode run = started;
        int strays = 0;
        for (int polls = 1; run.path("state").asText().equals("running"); polls++) {
            Thread.sleep(POLL_MILLIS);
            JsonNode answer = gateway.get(own("syncs"), fields("catalog", catalog));
            if (answer.hasNonNull("startedAt")
                    && !Instant.parse(answer.path("startedAt").asText()).isBefore(start)) {
                run = answer;
                strays = 0;
            } else if (++strays > MAX_STRAYS) {
                throw new Failure(
                        "The node that began the sync of %s no longer answers; the sync goes on unless it was stopped"
                                .formatted(catalog));
            }
            if (polls % POLLS_PER_LINE == 0) {
                terminal.warn("%s: %s namespaces and %s tables and views so far"
                        .formatted(catalog, run.path("namespaces"), run.path("objects")));
            }
        }
        return run;
    }
}
