package io.floegate.gateway.cli;

import static io.floegate.gateway.cli.GatewayClient.fields;
import static io.floegate.gateway.cli.GatewayClient.own;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "alerts", description = "List the alerts about what you may audit, oldest first.", sortOptions = false)
final class AlertsCommand implements Runnable {
    @Option(names = "--since", paramLabel = "TIME", description = AuditCommand.TIME_HELP)
    @Nullable
    String since;

    @Option(names = "--limit", paramLabel = "N", description = "How many of the newest. Default: 1000.")
    @Nullable
    Integer limit;

    private final Terminal terminal;

    AlertsCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        JsonNode answer = terminal.connect().get(own("alerts"), fields("since", since, "limit", limit));
        terminal.show(
                answer,
                reply -> terminal.table(
                        reply.path("alerts"),
                        "TIME=/time",
                        "KIND=/kind",
                        "OBJECT=/object",
                        "MESSAGE=/message",
                        "DECISION=/decision"));
        terminal.warnIfCut(answer);
    }
}
