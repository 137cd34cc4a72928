package io.floegate.gateway.cli.catalogs;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Manifest;
import io.floegate.gateway.api.CatalogEndpoints;
import io.floegate.gateway.api.CatalogEndpoints.CatalogChanges;
import io.floegate.gateway.api.CatalogEndpoints.CatalogName;
import io.floegate.gateway.api.CatalogEndpoints.CatalogView;
import io.floegate.gateway.api.CatalogEndpoints.LeftoverList;
import io.floegate.gateway.api.CatalogEndpoints.LeftoverRelease;
import io.floegate.gateway.api.CatalogEndpoints.LeftoverView;
import io.floegate.gateway.api.CatalogEndpoints.ManifestAcceptance;
import io.floegate.gateway.api.CatalogEndpoints.ManifestView;
import io.floegate.gateway.api.CatalogEndpoints.ShownManifest;
import io.floegate.gateway.api.CatalogEndpoints.SyncRun;
import io.floegate.gateway.cli.Main;
import io.floegate.gateway.cli.client.Failure;
import io.floegate.gateway.cli.client.GatewayClient;
import io.floegate.gateway.cli.client.Received;
import io.floegate.gateway.cli.client.Terminal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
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
                terminal.connect().call(CatalogEndpoints.LIST),
                all -> terminal.table(all.catalogs())
                        .column("NAME", CatalogView::name)
                        .column("ENVIRONMENT", CatalogView::environment)
                        .column("READ-ONLY", CatalogView::readOnly)
                        .column("IN SHADOW MODE UNTIL", CatalogView::shadowUntil)
                        .print());
    }

    @Command(description = "Look at every table upstream, to learn what was made or moved behind the gateway's back.")
    int sync(
            @Parameters(paramLabel = "NAME", arity = "0..1", description = "Default: each catalog that you manage.")
                    @Nullable
                    String name)
            throws InterruptedException {
        GatewayClient gateway = terminal.connect();
        List<String> names = name != null
                ? List.of(name)
                : gateway.call(CatalogEndpoints.LIST).value().catalogs().stream()
                        .map(CatalogView::name)
                        .toList();
        var runs = new ArrayList<Received<SyncRun>>();
        for (String catalog : names) {
            try {
                runs.add(follow(gateway, gateway.call(CatalogEndpoints.SYNC, new CatalogName(catalog))));
            } catch (Failure failure) {
                if (name != null || failure.httpStatus() != 403) {
                    throw failure;
                }
            }
        }
        if (runs.isEmpty()) {
            throw new Failure(403, "You manage no catalog: a sync takes CATALOG_MANAGE_ACCESS on it");
        }
        Received<List<SyncRun>> all = Received.listed("syncs", runs);
        terminal.show(all, ended -> {
            terminal.table(ended)
                    .column("CATALOG", SyncRun::catalog)
                    .column("STATE", SyncRun::state)
                    .column("NAMESPACES", SyncRun::namespaces)
                    .column("TABLES AND VIEWS", SyncRun::objects)
                    .column("UNREADABLE", SyncRun::unreadable)
                    .print();
            ended.forEach(run -> run.problems().forEach(terminal::warn));
        });
        return all.value().stream().anyMatch(run -> run.state().equals("failed")) ? Main.ERROR : 0;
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
        Received<LeftoverList> reply = location == null
                ? gateway.call(CatalogEndpoints.LIST_LEFTOVERS, new CatalogName(name))
                : gateway.call(CatalogEndpoints.RELEASE_LEFTOVERS, new LeftoverRelease(name, location));
        terminal.warnIfCut(Boolean.TRUE.equals(reply.value().truncated()));
        terminal.show(
                reply,
                all -> terminal.table(all.leftovers())
                        .column(location == null ? "LOCATION" : "RELEASED", LeftoverView::location)
                        .column("LEFT BY", LeftoverView::table)
                        .print());
    }

    @Command(description = "Show what a catalog's name stands for. Exits with 1 if the log has pinned something else.")
    int manifest(@Parameters(paramLabel = "NAME") String name) {
        Received<ShownManifest> reply = terminal.connect().call(CatalogEndpoints.SHOW_MANIFEST, new CatalogName(name));
        terminal.show(reply, shown -> table(shown.view(), shown.fileIO()));
        return reply.value().view().accepted() ? 0 : Main.NO;
    }

    @Command(description = "Pin the uri, warehouse, branch and environment that the node now has for a catalog.")
    void accept(
            @Parameters(paramLabel = "NAME") String name,
            @Option(
                            names = "--same-tables",
                            description = "The upstream has only moved: keep the grants on its tables and views.")
                    boolean sameTables) {
        GatewayClient gateway = terminal.connect();
        Manifest seen = gateway.call(CatalogEndpoints.SHOW_MANIFEST, new CatalogName(name))
                .value()
                .view()
                .manifest();
        var body = new ManifestAcceptance(
                name, seen.uriHash(), seen.warehouse(), seen.environment(), seen.branch(), sameTables);
        terminal.show(gateway.call(CatalogEndpoints.ACCEPT_MANIFEST, body), accepted -> table(accepted, null));
    }

    @Command(description = "Have the node read its configuration again, and adopt its catalogs.")
    void reload() {
        terminal.show(
                terminal.connect().call(CatalogEndpoints.RELOAD),
                changes -> terminal.table(List.of(changes))
                        .column("NODE", row -> "reloaded")
                        .column("ADDED", CatalogChanges::added)
                        .column("CHANGED", CatalogChanges::changed)
                        .column("REMOVED", CatalogChanges::removed)
                        .print());
    }

    private void table(ManifestView manifest, @Nullable String fileIo) {
        terminal.table(List.of(manifest))
                .column("NAME", ManifestView::name)
                .column("FLAVOR", ManifestView::flavor)
                .column("URI HASH", ManifestView::manifest, Manifest::uriHash)
                .column("WAREHOUSE", ManifestView::manifest, Manifest::warehouse)
                .column("BRANCH", ManifestView::manifest, Manifest::branch)
                .column("FILEIO", row -> fileIo)
                .column("LOGIN", ManifestView::credentialSubject)
                .column("ENVIRONMENT", ManifestView::manifest, Manifest::environment)
                .column("ACCEPTED", ManifestView::accepted)
                .print();
    }

    /** Only the node that runs a sync knows of it, so behind a load balancer an answer may be about an older run. */
    private Received<SyncRun> follow(GatewayClient gateway, Received<SyncRun> started) throws InterruptedException {
        String catalog = started.value().catalog();
        Instant start = requireNonNull(started.value().startedAt());
        Received<SyncRun> run = started;
        int strays = 0;
        for (int polls = 1; run.value().state().equals("running"); polls++) {
            Thread.sleep(POLL_MILLIS);
            Received<SyncRun> answer = gateway.call(CatalogEndpoints.SHOW_SYNC, new CatalogName(catalog));
            Instant answered = answer.value().startedAt();
            if (answered != null && !answered.isBefore(start)) {
                run = answer;
                strays = 0;
            } else if (++strays > MAX_STRAYS) {
                throw new Failure(
                        "The node that began the sync of %s no longer answers; the sync goes on unless it was stopped"
                                .formatted(catalog));
            }
            if (polls % POLLS_PER_LINE == 0) {
                terminal.warn("%s: %s namespaces and %s tables and views so far"
                        .formatted(
                                catalog, run.value().namespaces(), run.value().objects()));
            }
        }
        return run;
    }
}
