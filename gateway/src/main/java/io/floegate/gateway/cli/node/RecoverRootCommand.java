package io.floegate.gateway.cli.node;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.floegate.eventlog.Internal;
import io.floegate.gateway.cli.client.Failure;
import io.floegate.gateway.cli.client.Terminal;
import io.floegate.gateway.config.LogConfig;
import io.floegate.gateway.server.DataDirectory;
import io.floegate.gateway.server.Maintenance;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Internal
@Command(
        name = "recover-root",
        description = "Give root a new secret, with the realm key in place of a login.",
        footer = {"", "It is recorded in the log. With the embedded broker, stop the node first."})
public final class RecoverRootCommand implements Callable<Integer> {
    private static final int REASON_LENGTH = 1024;

    @Option(names = "--reason", paramLabel = "TEXT", required = true, description = "For the audit log.")
    String reason;

    @Option(
            names = "--built-in-policy",
            description = "Also put the built-in policy in force, if yours shuts root out.")
    boolean builtInPolicy;

    @Mixin
    LogOptions log;

    private final Terminal terminal;

    public RecoverRootCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        if (reason.isBlank() || reason.length() > REASON_LENGTH) {
            throw new Failure("--reason takes 1 to %d characters".formatted(REASON_LENGTH));
        }
        LogConfig config = log.read(terminal.env());
        Maintenance.Login login =
                Maintenance.recoverRoot(config, System.getProperty("user.name"), reason, builtInPolicy);
        terminal.show(
                JsonNodeFactory.instance
                        .objectNode()
                        .put("clientId", login.clientId())
                        .put("clientSecret", login.secret().reveal()),
                unused -> {
                    terminal.say("Client id: " + login.clientId());
                    terminal.say("Secret:    " + login.secret().reveal());
                    terminal.say(
                            "It is shown only now. Root's earlier secrets have ended, and their tokens with them.");
                });
        Path stale = new DataDirectory(config.dataDir()).rootSecretFile();
        if (Files.exists(stale)) {
            terminal.warn("the secret in %s no longer opens this realm".formatted(stale));
        }
        return 0;
    }
}
