package io.floegate.gateway.cli;

import static io.floegate.gateway.cli.GatewayClient.fields;
import static io.floegate.gateway.cli.GatewayClient.own;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "explain",
        description = "Say whether a principal may do something, or why a request was decided as it was.",
        customSynopsis = {
            "floegate explain [OPTIONS] PRINCIPAL PRIVILEGE OBJECT",
            "   or: floegate explain [--json] DECISION_ID"
        },
        footer = {
            "",
            "The exit status is 1 if the answer is no. Example:",
            "  floegate explain etl TABLE_ADD_SNAPSHOT prod.sales.orders"
        })
final class ExplainCommand implements Callable<Integer> {
    @Parameters(arity = "1..3", paramLabel = "QUESTION", hidden = true)
    List<String> words;

    @Option(names = "--ref", paramLabel = "NAME", description = "The branch or tag to ask about. Default: main.")
    @Nullable
    String ref;

    @Option(names = "--kind", paramLabel = "KIND", description = ObjectOptions.KIND_HELP)
    @Nullable
    String kind;

    private final Terminal terminal;

    ExplainCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        if (words.size() == 2) {
            throw new Failure("Give PRINCIPAL PRIVILEGE OBJECT, or the id of a decision");
        }
        return (words.size() == 1 ? explainDecision(words.get(0)) : explainRight()) ? 0 : Main.NO;
    }

    private boolean explainRight() {
        JsonNode answer = terminal.connect()
                .get(
                        own("explain"),
                        fields(
                                "principal",
                                words.get(0),
                                "privilege",
                                words.get(1),
                                "on",
                                words.get(2),
                                "kind",
                                kind,
                                "ref",
                                ref));
        boolean allowed = answer.path("allowed").asBoolean();
        terminal.show(answer, unused -> {
            terminal.say("%s: %s %s %s on the %s %s%s."
                    .formatted(
                            allowed ? "Allowed" : "Denied",
                            words.get(0),
                            allowed ? "has" : "lacks",
                            words.get(1),
                            answer.path("kind").asText(),
                            answer.path("on").asText(),
                            answer.has("until")
                                    ? " until " + answer.path("until").asText()
                                    : ""));
            answer.path("reasons")
                    .forEach(
                            reason -> terminal.say("  " + reason.path("message").asText()));
            if (!answer.path("grants").isEmpty()) {
                terminal.grants(answer.path("grants"));
            }
        });
        return allowed;
    }

    private boolean explainDecision(String id) {
        JsonNode found = terminal.connect().get(own("audit/log"), fields("decision", id));
        JsonNode events = found.path("events");
        if (events.isEmpty()) {
            throw new Failure("No decision %s is on record in what you may audit".formatted(id));
        }
        terminal.show(found, unused -> {
            AuditCommand.table(terminal, events);
            events.path(0).path("reasons").forEach(reason -> terminal.say("  " + reason.asText()));
        });
        return !events.path(0).path("outcome").asText().equals("denied");
    }
}
