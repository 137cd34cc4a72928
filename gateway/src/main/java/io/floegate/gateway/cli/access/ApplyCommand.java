package io.floegate.gateway.cli.access;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.api.AccessFileEndpoints;
import io.floegate.gateway.api.AccessFileEndpoints.ExportedFile;
import io.floegate.gateway.api.AccessFileEndpoints.FileChange;
import io.floegate.gateway.api.AccessFileEndpoints.FileChanges;
import io.floegate.gateway.api.AccessFileEndpoints.FileToApply;
import io.floegate.gateway.cli.Main;
import io.floegate.gateway.cli.client.Received;
import io.floegate.gateway.cli.client.Terminal;
import io.floegate.gateway.config.AccessFileReader;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Internal
@Command(
        name = "apply",
        description = "Make principals, roles and grants agree with a YAML file, whole or not at all.",
        sortOptions = false)
public final class ApplyCommand implements Callable<Integer> {
    private static final Map<String, String> SIGNS = Map.of("add", "+", "change", "~", "remove", "-");

    @Parameters(paramLabel = "FILE")
    Path file;

    @Option(names = "--dry-run", description = "Only show the difference.")
    boolean dryRun;

    @Option(names = "--check", description = "As --dry-run, and exit with 1 if there is a difference.")
    boolean check;

    @Option(names = "--prune", description = "Also take away what the file does not list.")
    boolean prune;

    private final Terminal terminal;

    public ApplyCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        var body = new FileToApply(AccessFileReader.load(file), file.toString(), prune, dryRun || check);
        Received<FileChanges> reply = terminal.connect().call(AccessFileEndpoints.APPLY, body);
        List<FileChange> changes = reply.value().changes();
        terminal.show(reply, unused -> {
            changes.forEach(change -> terminal.say(SIGNS.get(change.action()) + " " + change.what()));
            terminal.say(
                    changes.isEmpty()
                            ? "Nothing to change."
                            : (reply.value().applied() ? "Changes made: " : "Changes that apply would make: ")
                                    + changes.size());
        });
        return check && !changes.isEmpty() ? Main.NO : 0;
    }

    @Command(
            name = "export",
            description = "Print principals, roles and grants as a file for apply. It holds no secret.")
    public static final class Export implements Runnable {
        private final Terminal terminal;

        public Export(Terminal terminal) {
            this.terminal = terminal;
        }

        @Override
        public void run() {
            ExportedFile reply =
                    terminal.connect().call(AccessFileEndpoints.EXPORT).value();
            terminal.show(reply.document(), unused -> terminal.file(reply.text()));
        }
    }
}
