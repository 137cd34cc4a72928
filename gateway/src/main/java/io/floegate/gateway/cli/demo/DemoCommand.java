package io.floegate.gateway.cli.demo;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.cli.client.Failure;
import io.floegate.gateway.cli.client.Terminal;
import io.floegate.gateway.cli.node.ShutdownSequence;
import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Internal
@Command(
        name = "demo",
        description = "Run a guided tour on a built-in catalog, then stay up for your own clients.",
        footer = {"", "Everything lives in a temporary directory, which is deleted at the end."})
public final class DemoCommand implements Callable<Integer> {
    @Option(names = "--port", paramLabel = "PORT", description = "Default: 8181, or a free one if that is taken.")
    @Nullable
    Integer port;

    @Option(names = "--exit", description = "Stop after the tour.")
    boolean exit;

    private final Terminal terminal;

    public DemoCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (terminal.json) {
            throw new Failure("The demo is for people, and has no --json");
        }
        try (var lifetime = new ShutdownSequence()) {
            terminal.say("Starting Kafka, two small Iceberg catalogs on local files, and the gateway ...");
            var root = new DemoPrincipal(terminal, DemoEnvironment.start(lifetime, port, terminal.env()));
            var tour = new DemoScript(root);
            tour.run();
            new DemoSampleData(root).build();
            if (!exit) {
                tour.handOver();
                lifetime.awaitSignal();
            }
        }
        return 0;
    }
}
