package io.floegate.gateway.cli;

import io.floegate.gateway.config.AccessFile;
import io.floegate.gateway.config.AccessFileWriter;
import io.floegate.gateway.http.Json;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "import",
        description = "Write a file for apply from another system.",
        synopsisSubcommandLabel = "SYSTEM")
final class ImportCommand {
    private final Terminal terminal;

    ImportCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Command(
            description = "Print a Polaris's principals, roles and grants as a file for apply.",
            sortOptions = false,
            footer = {"", "It logs in with POLARIS_CLIENT_ID and POLARIS_CLIENT_SECRET."})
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
                    String realm) {
        String id = terminal.env().get("POLARIS_CLIENT_ID");
        String secret = terminal.env().get("POLARIS_CLIENT_SECRET");
        if (id == null || secret == null) {
            throw new Failure(
                    "Set POLARIS_CLIENT_ID and POLARIS_CLIENT_SECRET to a login that may read all of that Polaris's grants");
        }
        var login = new Credentials(url.replaceFirst("/api/(catalog|management)(/v1)?/*$", ""), id, secret);
        AccessFile file = new PolarisImport(GatewayClient.logInToPolaris(login, realm), terminal::warn).read(catalogs);
        terminal.show(Json.tree(AccessFileWriter.document(file)), unused -> terminal.file(AccessFileWriter.yaml(file)));
    }
}
