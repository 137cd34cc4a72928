package io.floegate.gateway.cli.principals;

import static io.floegate.gateway.cli.client.GatewayClient.fields;
import static io.floegate.gateway.cli.client.GatewayClient.own;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.Internal;
import io.floegate.gateway.cli.client.Failure;
import io.floegate.gateway.cli.client.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Internal
@Command(
        name = "stop",
        description =
                "End the tokens of a job or a principal. It is final on every node when this returns, and lists the storage keys that are still out.",
        sortOptions = false)
public final class StopCommand implements Runnable {
    @Option(names = "--job", paramLabel = "ID", description = "That job alone; other jobs of its principal go on.")
    @Nullable
    String job;

    @Option(
            names = "--principal",
            paramLabel = "NAME",
            description = "All of its tokens and logins, and the tokens that it minted for others.")
    @Nullable
    String principal;

    @Option(names = "--reason", paramLabel = "TEXT", description = "Goes into the audit log.")
    @Nullable
    String reason;

    @Option(names = "--undo", description = "Lift the stop. Tokens that have not expired work again.")
    boolean undo;

    private final Terminal terminal;

    public StopCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        if (job == null && principal == null) {
            throw new Failure("Name a --job, a --principal, or both");
        }
        terminal.show(
                terminal.connect()
                        .send(
                                "POST",
                                own(undo ? "resumptions" : "stops"),
                                fields("job", job, "principal", principal, "reason", undo ? null : reason)),
                done -> {
                    String what = (done.hasNonNull("job")
                                    ? "the job " + job + (done.hasNonNull("principal") ? " of " : "")
                                    : "")
                            + done.path("principal").asText("");
                    terminal.say("%s %s. Its job tokens:".formatted(undo ? "Resumed" : "Stopped", what));
                    TokenCommand.table(terminal, done.path("tokens"));
                    if (!undo && job != null && done.path("tokens").isEmpty()) {
                        terminal.warn("no live token has that job's id: check it against 'floegate token list'");
                    }
                    if (!undo) {
                        showKeys(done);
                    }
                });
    }

    private void showKeys(JsonNode stop) {
        if (stop.has("keysError")) {
            terminal.warn(stop.path("keysError").asText());
            return;
        }
        terminal.say("Storage keys that are still out, and work at the store until their end:");
        terminal.table(
                stop.path("keys"), "TABLE=/table", "PRIVILEGES=/privileges", "KEY ID=/keyId", "UNTIL=/expiresAt");
        if (stop.path("moreKeys").asLong() > 0) {
            terminal.say("And %s more, none of which ends later.".formatted(stop.path("moreKeys")));
        }
    }
}
