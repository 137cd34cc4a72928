package io.floegate.gateway.cli.access;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.gateway.cli.client.Terminal;
import java.util.Map;
import java.util.function.Consumer;
import picocli.CommandLine.Option;

/** The option of grant, deny and revoke that shows a change in place of making it. */
final class DryRun {
    @Option(names = "--dry-run", description = "Only say who would gain or lose what.")
    boolean wanted;

    /** @param forPeople shows the reply to a change that was made */
    void send(Terminal terminal, String path, Map<String, Object> body, Consumer<JsonNode> forPeople) {
        if (wanted) {
            body.put("dryRun", true);
        }
        terminal.show(
                terminal.connect().send("POST", path, body),
                wanted ? preview -> describe(terminal, preview) : forPeople);
    }

    private static void describe(Terminal terminal, JsonNode preview) {
        terminal.say("Nothing was changed. Who would gain or lose:");
        terminal.table(preview.path("changes"), "WHO=/principal", "ON=/on", "GAINS=/gained", "LOSES=/lost");
        terminal.warnIfCut(preview, "the change reaches too far to preview in full: there may be more than this");
    }
}
