package io.floegate.gateway.cli.access;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Principal;
import io.floegate.gateway.api.CatalogEndpoints;
import io.floegate.gateway.api.CatalogEndpoints.CatalogName;
import io.floegate.gateway.cli.client.Credentials;
import io.floegate.gateway.cli.client.Failure;
import io.floegate.gateway.cli.client.GatewayClient;
import io.floegate.gateway.cli.client.Terminal;
import io.floegate.gateway.config.AccessFile;
import io.floegate.gateway.config.AccessFileWriter;
import io.floegate.gateway.http.Json;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Internal
@Command(
        name = "import",
        description = "Write a file for apply from another system.",
        synopsisSubcommandLabel = "SYSTEM")
public final class ImportCommand {
    private final Terminal terminal;

    public ImportCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Command(
            description = "Print a Polaris's principals, roles and grants as a file for apply.",
            sortOptions = false,
            footer = {
                "",
                "It logs in with POLARIS_CLIENT_ID and POLARIS_CLIENT_SECRET, and asks",
                "the gateway which of Polaris's principals is its own, to leave that out."
            })
    void polaris(
            @Parameters(paramLabel = "URL", description = "Of the server, without /api/catalog.") String url,
            @Option(
                            names = "--catalog",
                            paramLabel = "THEIRS=OURS",
                            description =
                                    "A catalog to take, and its name at the gateway. Repeatable. Default: all, under their own names.")
                    @Nullable
                    Map<String, String> catalogs,
            @Option(names = "--realm", paramLabel = "NAME", description = "Sent as Polaris-Realm.") @Nullable
                    String realm,
            @Option(
                            names = "--skip-principal",
                            paramLabel = "NAME",
                            description = "Leave this principal out, by its name or client id. Repeatable.")
                    @Nullable
                    List<String> skipped) {
        String id = terminal.env().get("POLARIS_CLIENT_ID");
        String secret = terminal.env().get("POLARIS_CLIENT_SECRET");
        if (id == null || secret == null) {
            throw new Failure(
                    "Set POLARIS_CLIENT_ID and POLARIS_CLIENT_SECRET to a login that may read all of that Polaris's grants");
        }
        var login = new Credentials(url.replaceFirst("/api/(catalog|management)(/v1)?/*$", ""), id, secret);
        var polaris = new PolarisImport(GatewayClient.logInToPolaris(login, realm), terminal::warn);
        SortedMap<String, String> mapped = polaris.catalogs(catalogs);
        var leftOut = new HashMap<>(gatewaysLogins(mapped.values(), id));
        leftOut.put(Principal.ROOT, "the gateway has a root of its own");
        AccessFile file = polaris.read(mapped, leftOut, skipped == null ? List.of() : skipped);
        terminal.show(Json.tree(AccessFileWriter.document(file)), unused -> terminal.file(AccessFileWriter.yaml(file)));
    }

    /**
     * Why each is left out. Imported, the gateway's own login would hand its wide rights to whoever has the node's
     * configuration, as a principal like any other.
     */
    private Map<String, String> gatewaysLogins(Collection<String> catalogs, String importer) {
        var logins = new HashMap<String, String>();
        try {
            GatewayClient gateway = terminal.connect();
            for (String catalog : catalogs) {
                gateway.call(CatalogEndpoints.SHOW_MANIFEST, new CatalogName(catalog))
                        .value()
                        .view()
                        .logins()
                        .forEach(login -> logins.put(login, "it is the gateway's own login at Polaris"));
            }
        } catch (Failure e) {
            terminal.warn(
                    "the gateway did not say which login is its own at Polaris, so name that with --skip-principal: "
                            + e.getMessage());
            logins.putIfAbsent(importer, "this import logs in with it, and so may the gateway");
        }
        return logins;
    }
}
