package io.floegate.gateway.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "demo",
        description = "Run a guided tour on a built-in catalog, then stay up for your own clients.",
        footer = {"", "Everything lives in a temporary directory, which is deleted at the end."})
final class DemoCommand implements Callable<Integer> {
    @Option(names = "--port", paramLabel = "PORT", description = "Default: 8181, or a free one if that is taken.")
    @Nullable
    Integer port;

    @Option(names = "--exit", description = "Stop after the tour.")
    boolean exit;

    private final Terminal terminal;

    DemoCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (terminal.json) {
            throw new Failure("The demo is for people, and has no --json");
        }
        try (var lifetime = new Lifetime()) {
            terminal.say("Starting Kafka, two small Iceberg catalogs on local files, and the gateway ...");
            var root = new DemoActor(terminal, DemoStage.start(lifetime, port, terminal.env()));
            var tour = new DemoTour(root);
            tour.run();
            new DemoScenery(root).build();
            if (!exit) {
                tour.handOver();
                lifetime.awaitSignal();
            }
        }
        return 0;
    }
}
