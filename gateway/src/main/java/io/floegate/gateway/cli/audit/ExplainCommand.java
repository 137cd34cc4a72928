package io.floegate.gateway.cli.audit;

import static io.floegate.gateway.cli.client.GatewayClient.fields;
import static io.floegate.gateway.cli.client.GatewayClient.own;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.Internal;
import io.floegate.gateway.cli.Main;
import io.floegate.gateway.cli.client.Failure;
import io.floegate.gateway.cli.client.GatewayClient;
import io.floegate.gateway.cli.client.ObjectOptions;
import io.floegate.gateway.cli.client.Terminal;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Internal
@Command(
        name = "explain",
        description = "Say whether a principal may do something, or why a request was decided as it was.",
        customSynopsis = {
            "floegate explain [OPTIONS] PRINCIPAL PRIVILEGE OBJECT",
            "   or: floegate explain [--json] DECISION_ID"
        },
        footer = {"", "The exit status is 1 if the answer is no."})
public final class ExplainCommand implements Callable<Integer> {
    @Parameters(arity = "1..3", paramLabel = "QUESTION", hidden = true)
    List<String> words;

    @Option(names = "--ref", paramLabel = "NAME", description = "The branch or tag to ask about. Default: main.")
    @Nullable
    String ref;

    @Option(names = "--kind", paramLabel = "KIND", description = ObjectOptions.KIND_HELP)
    @Nullable
    String kind;

    private final Terminal terminal;

    public ExplainCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() {
        if (words.size() == 2) {
            throw new Failure("Give PRINCIPAL PRIVILEGE OBJECT, or the id of a decision");
        }
        GatewayClient gateway = terminal.connect();
        JsonNode answer = words.size() == 1
                ? gateway.get(own("decisions", words.get(0)))
                : gateway.get(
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
            terminal.say((allowed ? "Allowed: " : "Denied: ")
                    + (words.size() == 1 ? request(answer) : right(answer, allowed)));
            answer.path("reasons")
                    .forEach(
                            reason -> terminal.say("  " + reason.path("message").asText()));
            if (!answer.path("grants").isEmpty()) {
                if (words.size() == 1) {
                    AuditCommand.chains(terminal, answer.path("grants"));
                } else {
                    terminal.grants(answer.path("grants"));
                }
            }
        });
        return allowed ? 0 : Main.NO;
    }

    private String right(JsonNode answer, boolean allowed) {
        return "%s %s %s on %s%s."
                .formatted(
                        words.get(0),
                        allowed ? "has" : "lacks",
                        words.get(1),
                        place(answer),
                        answer.has("until") ? " until " + answer.path("until").asText() : "");
    }

    private static String request(JsonNode decision) {
        return "%s by %s on %s, at %s."
                .formatted(
                        decision.path("operation").asText(),
                        decision.path("principal").asText(),
                        decision.path("objects")
                                .valueStream()
                                .map(ExplainCommand::place)
                                .collect(joining(" and ")),
                        decision.path("time").asText());
    }

    private static String place(JsonNode object) {
        return ("the " + object.path("kind").asText() + " " + object.path("on").asText()).strip();
    }
}
