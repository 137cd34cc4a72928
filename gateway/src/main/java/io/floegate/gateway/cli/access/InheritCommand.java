package io.floegate.gateway.cli.access;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.api.GrantEndpoints;
import io.floegate.gateway.api.GrantEndpoints.InheritanceChange;
import io.floegate.gateway.cli.client.ObjectOptions;
import io.floegate.gateway.cli.client.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Internal
@Command(
        name = "inherit",
        description = "Switch whether grants from above reach an object.",
        footer = {"", "Denies, and the right to manage access, always do."})
public final class InheritCommand implements Runnable {
    enum Switch {
        ON,
        OFF
    }

    @Parameters(index = "0", paramLabel = "on|off")
    Switch position;

    @Parameters(index = "1", paramLabel = "OBJECT", description = "A namespace, table or view.")
    String object;

    @Option(names = "--kind", paramLabel = "KIND", description = ObjectOptions.KIND_HELP)
    @Nullable
    String kind;

    private final Terminal terminal;

    public InheritCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        boolean inherits = position == Switch.ON;
        terminal.show(
                terminal.connect().call(GrantEndpoints.SET_INHERITANCE, new InheritanceChange(object, kind, inherits)),
                reply -> terminal.say("Grants from above %s the %s %s."
                        .formatted(
                                inherits ? "reach" : "no longer reach",
                                reply.place().kind(),
                                reply.place().on())));
    }
}
