package io.floegate.gateway.cli;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.floegate.gateway.cli.client.Terminal;
import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
        name = "completion",
        description = "Print a script that completes commands and options in bash and zsh.",
        footer = {"", "Save it, and source that file in ~/.bashrc or ~/.zshrc."})
final class CompletionCommand implements Runnable {
    private final Terminal terminal;

    CompletionCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        String script = AutoComplete.bash("floegate", Main.parser(terminal));
        terminal.show(JsonNodeFactory.instance.objectNode().put("script", script), unused -> terminal.file(script));
    }
}
