package io.floegate.gateway.cli.access;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.api.GrantEndpoints;
import io.floegate.gateway.api.GrantEndpoints.ObjectQuery;
import io.floegate.gateway.cli.client.ObjectOptions;
import io.floegate.gateway.cli.client.Terminal;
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
        ObjectQuery query = object.named();
        terminal.show(terminal.connect().call(GrantEndpoints.LIST, query), reply -> {
            terminal.grants(reply.grants());
            reply.cutOffs().forEach(cut -> terminal.say("Inheritance is off on " + cut.on() + "."));
        });
    }
}
