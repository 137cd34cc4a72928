package io.floegate.gateway.cli.catalogs;

import static io.floegate.gateway.cli.client.GatewayClient.fields;
import static io.floegate.gateway.cli.client.GatewayClient.own;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.Internal;
import io.floegate.gateway.cli.access.GrantCommand;
import io.floegate.gateway.cli.client.GatewayClient;
import io.floegate.gateway.cli.client.ObjectOptions;
import io.floegate.gateway.cli.client.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Internal
@Command(
        name = "tag",
        description = "Tag data, and close what carries a tag to all who are not cleared.",
        synopsisSubcommandLabel = "COMMAND")
public final class TagCommand {
    static final String OBJECT_HELP =
            "An object of the catalogs, or a dataset outside them, such as kafka://broker:9092/users.";
    private static final String COLUMN_HELP = "A nested field is written with dots.";

    private final Terminal terminal;

    public TagCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Command(description = "Set a tag. It goes down into a namespace, and along lineage.")
    void add(
            @Parameters(paramLabel = "TAG") String tag,
            @Parameters(paramLabel = "OBJECT", description = OBJECT_HELP) String object,
            @Option(names = "--column", paramLabel = "NAME", description = COLUMN_HELP) @Nullable String column,
            @Option(names = "--kind", paramLabel = "KIND", description = ObjectOptions.KIND_HELP) @Nullable
                    String kind) {
        showTags(terminal.connect()
                .send("POST", own("tags"), fields("tag", tag, "on", object, "column", column, "kind", kind)));
    }

    @Command(description = "Remove a tag that was set by hand, and all that came from it.")
    void remove(
            @Parameters(paramLabel = "TAG") String tag,
            @Parameters(paramLabel = "OBJECT", description = OBJECT_HELP) String object,
            @Option(names = "--column", paramLabel = "NAME", description = COLUMN_HELP) @Nullable String column,
            @Option(names = "--kind", paramLabel = "KIND", description = ObjectOptions.KIND_HELP) @Nullable
                    String kind) {
        showTags(terminal.connect()
                .send(
                        "POST",
                        own("tags", "removals"),
                        fields("tag", tag, "on", object, "column", column, "kind", kind)));
    }

    @Command(description = "List an object's tags, and the way by which each came.")
    void show(
            @Parameters(paramLabel = "OBJECT", description = OBJECT_HELP) String object,
            @Option(names = "--kind", paramLabel = "KIND", description = ObjectOptions.KIND_HELP) @Nullable
                    String kind) {
        showTags(terminal.connect().get(own("tags"), fields("on", object, "kind", kind)));
    }

    @Command(description = "Close what carries a tag, or one under it, to all who are not cleared.")
    void restrict(
            @Parameters(paramLabel = "TAG") String tag,
            @Option(names = "--dry-run", description = "Only list who would lose what.") boolean dryRun,
            @Option(names = "--undo", description = "Lift the restriction.") boolean undo) {
        JsonNode reply = terminal.connect()
                .send("PUT", own("restrictions"), fields("tag", tag, "restricted", !undo, "dryRun", dryRun));
        terminal.show(reply, done -> {
            JsonNode remaining = done.path("remaining");
            String name = done.path("tag").asText();
            String is = dryRun ? "would be" : "is";
            terminal.say(
                    remaining.isEmpty()
                            ? "%s %s %s.".formatted(name, is, undo ? "open" : "restricted")
                            : "%s itself %s no longer restricted. Still restricted: %s."
                                    .formatted(name, is, Terminal.cell(remaining)));
            if (!undo) {
                terminal.say("Tables and views that carry it: %s. Who loses what:".formatted(done.path("objects")));
                terminal.table(done.path("losses"), "WHO=/principal", "JOB=/job", "ON=/on", "LOSES=/privileges");
            }
        });
        terminal.warnIfCut(reply, "the list is too long, and was cut");
    }

    @Command(description = "Let somebody past the restrictions on a tag. It grants nothing.", sortOptions = false)
    void clear(
            @Parameters(paramLabel = "TAG") String tag,
            @Option(names = "--to", paramLabel = "WHO", required = true, description = GrantCommand.WHO_HELP) String to,
            @Option(names = "--for", paramLabel = "DURATION", description = "Such as 8h. Default: for ever.") @Nullable
                    String length,
            @Option(names = "--reason", paramLabel = "TEXT", description = "Goes into the audit log.") @Nullable
                    String reason,
            @Option(names = "--undo", description = "End their clearances for this tag and those under it.")
                    boolean undo) {
        GatewayClient gateway = terminal.connect();
        showRestrictions(
                undo
                        ? gateway.send("POST", own("clearances", "removals"), fields("tag", tag, "to", to))
                        : gateway.send(
                                "POST",
                                own("clearances"),
                                fields("tag", tag, "to", to, "for", length, "reason", reason)));
    }

    @Command(description = "List the restricted tags, and who is cleared.")
    void list() {
        showRestrictions(terminal.connect().get(own("restrictions")));
    }

    private void showRestrictions(JsonNode reply) {
        terminal.show(reply, all -> {
            terminal.say("Restricted: "
                    + (all.path("restricted").isEmpty() ? "(none)" : Terminal.cell(all.path("restricted"))));
            terminal.table(all.path("clearances"), "CLEARED=/to", "FOR=/tag", "UNTIL=/expiresAt", "REASON=/reason");
        });
    }

    private void showTags(JsonNode reply) {
        terminal.show(reply, all -> {
            all.path("tags")
                    .forEach(tag -> ((ObjectNode) tag)
                            .put(
                                    "way",
                                    tag.path("direct").asBoolean()
                                            ? "set here"
                                            : tag.path("via")
                                                    .valueStream()
                                                    .map(JsonNode::asText)
                                                    .collect(joining(" > "))));
            terminal.table(all.path("tags"), "TAG=/name", "COLUMN=/column", "RESTRICTED=/restricted", "VIA=/way");
        });
    }
}
