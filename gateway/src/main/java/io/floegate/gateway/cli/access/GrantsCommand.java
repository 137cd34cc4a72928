package io.floegate.gateway.cli.access;

import static io.floegate.gateway.cli.client.GatewayClient.own;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.cli.client.ObjectOptions;
import io.floegate.gateway.cli.client.Terminal;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Internal
@Command(name = "grants", description = "List the grants, denies and cut-offs on an object and under it.")
public final class GrantsCommand implements Runnable {
    @Mixin
    ObjectOptions object;

    private final Terminal terminal;

    public GrantsCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        Map<String, Object> query = object.fields();
        terminal.show(terminal.connect().get(own("grants"), query), reply -> {
            terminal.grants(reply.path("grants"));
            reply.path("cutOffs")
                    .forEach(cut -> terminal.say(
                            "Inheritance is off on " + cut.path("on").asText() + "."));
        });
    }
}
