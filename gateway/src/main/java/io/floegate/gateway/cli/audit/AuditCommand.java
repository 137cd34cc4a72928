package io.floegate.gateway.cli.audit;

import static io.floegate.gateway.cli.client.GatewayClient.fields;
import static io.floegate.gateway.cli.client.GatewayClient.own;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.floegate.eventlog.Internal;
import io.floegate.gateway.cli.client.ObjectOptions;
import io.floegate.gateway.cli.client.PrivateFile;
import io.floegate.gateway.cli.client.Terminal;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Internal
@Command(
        name = "audit",
        description = "Ask what happened, who could do what, and what a change would do.",
        synopsisSubcommandLabel = "COMMAND")
public final class AuditCommand {
    static final String TIME_HELP = "A time such as 2030-01-31T09:00:00Z, a date, or an age such as 2h.";

    private static final String[] CHAIN = {
        "EFFECT=/effect",
        "PRIVILEGE=/privilege",
        "ON=/on",
        "THROUGH=/chain",
        "GRANTED BY=/grantedBy",
        "UNTIL=/expiresAt",
        "REFS=/refs",
        "REASON=/reason",
        "BUT=/hindrance",
        "ENDED=/ended"
    };

    private final Terminal terminal;

    public AuditCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    public CommandLine withSubcommands() {
        return new CommandLine(this)
                .addSubcommand(new AuditLogCommand(terminal))
                .addSubcommand(new ReplayCommand(terminal))
                .addSubcommand(new VerifyCommand(terminal));
    }

    static void chains(Terminal terminal, JsonNode rows) {
        terminal.table(
                rows,
                Stream.concat(Stream.of("WHO=/principal"), Stream.of(CHAIN)).toArray(String[]::new));
    }

    @Command(
            name = "who-can",
            description = "List who held a right on an object, and through what.",
            sortOptions = false)
    void whoCan(
            @Parameters(paramLabel = "WHAT", description = "A privilege or a preset.") String privilege,
            @Parameters(paramLabel = "OBJECT") String object,
            @Option(names = "--at", paramLabel = "TIME", description = TIME_HELP) @Nullable String at,
            @Option(
                            names = "--ref",
                            paramLabel = "NAME",
                            description = "The branch or tag to ask about. Default: main.")
                    @Nullable
                    String ref,
            @Option(names = "--kind", paramLabel = "KIND", description = ObjectOptions.KIND_HELP) @Nullable
                    String kind) {
        ask("who-can", fields("privilege", privilege, "on", object, "at", at, "ref", ref, "kind", kind), answer -> {
            ArrayNode rows = JsonNodeFactory.instance.arrayNode();
            addHolders(rows, answer.path("principals"), "");
            addHolders(rows, answer.path("groups"), "group:");
            chains(terminal, rows);
            answer.path("principals")
                    .forEach(holder -> holder.path("actors")
                            .forEach(actor -> terminal.say("%s could act as %s."
                                    .formatted(
                                            actor.asText(), holder.path("name").asText()))));
        });
    }

    @Command(description = "List what a principal, or group:NAME, held.")
    void can(
            @Parameters(paramLabel = "PRINCIPAL") String principal,
            @Option(names = "--at", paramLabel = "TIME", description = TIME_HELP) @Nullable String at) {
        ask("can", fields("principal", principal, "at", at), answer -> chains(terminal, answer.path("grants")));
    }

    @Command(description = "List who gained and lost which right between two moments.")
    void diff(
            @Parameters(paramLabel = "FROM", description = TIME_HELP) String from,
            @Parameters(paramLabel = "TO", arity = "0..1", description = "Default: now.") @Nullable String to) {
        ask("diff", fields("from", from, "to", to), answer -> {
            terminal.say("Gained:");
            chains(terminal, answer.path("gained"));
            terminal.say("Lost:");
            chains(terminal, answer.path("lost"));
            if (!answer.path("other").isEmpty()) {
                terminal.say("Other changes that bear on access:");
                terminal.table(answer.path("other"), AuditLogCommand.COLUMNS.toArray(String[]::new));
            }
        });
    }

    @Command(
            description = "List unused grants and idle principals, and propose the least grants for the traffic seen.",
            sortOptions = false)
    void review(
            @Option(names = "--days", paramLabel = "N", description = "How far to look back. Default: 30.") @Nullable
                    Integer days,
            @Option(
                            names = "--proposal",
                            paramLabel = "FILE",
                            description = "Write the proposal there, as a file for apply.")
                    @Nullable
                    Path proposal)
            throws IOException {
        JsonNode review = ask("review", fields("days", days), answer -> {
            terminal.say(
                    "Grants unused since %s:".formatted(answer.path("since").asText()));
            terminal.table(
                    answer.path("unusedGrants"),
                    "PRIVILEGE=/privilege",
                    "ON=/on",
                    "TO=/to",
                    "VIA=/role",
                    "LAST USED=/lastUsed",
                    "REASON=/reason");
            terminal.say("Principals without a request since then:");
            terminal.table(answer.path("idlePrincipals"), "NAME=/name", "LAST SEEN=/lastSeen");
            if (proposal == null) {
                terminal.say("The least grants that cover the traffic (--proposal FILE saves them):");
                terminal.file(answer.path("proposal").asText());
            }
        });
        if (proposal != null) {
            Files.writeString(proposal, review.path("proposal").asText());
        }
    }

    @Command(description = "Save the whole log as an archive, which replay and verify can read with no gateway.")
    void export(@Parameters(paramLabel = "FILE", description = "Such as audit.zip.") Path file) throws IOException {
        try (InputStream in = terminal.connect().download("GET", own("audit", "archive"), null)) {
            PrivateFile.save(file, in);
        }
        long bytes = Files.size(file);
        terminal.show(
                JsonNodeFactory.instance
                        .objectNode()
                        .put("file", file.toString())
                        .put("bytes", bytes),
                saved -> terminal.say("Saved %d bytes in %s.".formatted(bytes, file)));
    }

    @CanIgnoreReturnValue
    private JsonNode ask(String question, Map<String, Object> query, Consumer<JsonNode> forPeople) {
        JsonNode answer = terminal.connect().get(own("audit", question), query);
        terminal.show(
                answer,
                forPeople.andThen(
                        shown -> shown.path("unknown").forEach(limit -> terminal.say("Note: " + limit.asText()))));
        terminal.warnIfCut(answer);
        return answer;
    }

    private static void addHolders(ArrayNode rows, JsonNode holders, String prefix) {
        holders.forEach(holder -> holder.path("via")
                .forEach(via -> rows.add(via.<ObjectNode>deepCopy()
                        .put("principal", prefix + holder.path("name").asText()))));
    }
}
