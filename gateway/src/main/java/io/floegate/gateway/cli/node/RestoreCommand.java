package io.floegate.gateway.cli.node;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.cli.client.Terminal;
import io.floegate.gateway.server.Maintenance;
import java.nio.file.Path;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Internal
@Command(
        name = "restore",
        description = "Check a backup, and copy it into an empty realm.",
        footer = {"", "If it is interrupted, run it again."})
public final class RestoreCommand implements Runnable {
    @Parameters(paramLabel = "FILE", description = "From 'backup' or 'audit export'.")
    Path file;

    @Option(names = "--accept-flaws", description = "Restore it although records are forged, changed or missing.")
    boolean acceptFlaws;

    @Mixin
    LogOptions log;

    private final Terminal terminal;

    public RestoreCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        BackupCommand.show(terminal, "Restored", Maintenance.restore(log.read(terminal.env()), file, acceptFlaws));
        terminal.warn("whatever was revoked, stopped or replaced after this backup is in force again");
    }
}
