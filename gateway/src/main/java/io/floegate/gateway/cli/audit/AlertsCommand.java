package io.floegate.gateway.cli.audit;

import static io.floegate.gateway.cli.client.GatewayClient.fields;
import static io.floegate.gateway.cli.client.GatewayClient.own;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.Internal;
import io.floegate.gateway.cli.client.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Internal
@Command(name = "alerts", description = "List the alerts about what you may audit, oldest first.", sortOptions = false)
public final class AlertsCommand implements Runnable {
    @Option(names = "--since", paramLabel = "TIME", description = AuditCommand.TIME_HELP)
    @Nullable
    String since;

    @Option(names = "--limit", paramLabel = "N", description = "How many of the newest. Default: 1000.")
    @Nullable
    Integer limit;

    private final Terminal terminal;

    public AlertsCommand(Terminal terminal) {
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
