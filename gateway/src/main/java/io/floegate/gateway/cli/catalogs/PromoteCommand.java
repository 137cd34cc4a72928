package io.floegate.gateway.cli.catalogs;

import static io.floegate.gateway.cli.client.GatewayClient.fields;
import static io.floegate.gateway.cli.client.GatewayClient.own;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.Internal;
import io.floegate.gateway.cli.client.Credentials;
import io.floegate.gateway.cli.client.Failure;
import io.floegate.gateway.cli.client.GatewayClient;
import io.floegate.gateway.cli.client.Terminal;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Internal
@Command(
        name = "promote",
        description = "Make a production table's definition like a development table's, with an approval.",
        synopsisSubcommandLabel = "COMMAND")
public final class PromoteCommand {
    private final Terminal terminal;

    public PromoteCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Command(
            description =
                    "Compare schema, partitioning, sort order and properties, and ask for the change to be approved.",
            sortOptions = false)
    void plan(
            @Parameters(paramLabel = "SOURCE") String source,
            @Parameters(paramLabel = "TARGET") String target,
            @Option(
                            names = "--source-url",
                            paramLabel = "URL",
                            description =
                                    "Another gateway that serves SOURCE. Its login is in FLOEGATE_SOURCE_CLIENT_ID and FLOEGATE_SOURCE_CLIENT_SECRET.")
                    @Nullable
                    String sourceUrl,
            @Option(names = "--prune", description = "Also drop the columns and properties that SOURCE lacks.")
                    boolean prune,
            @Option(names = "--dry-run", description = "Only print the change.") boolean dryRun,
            @Option(names = "--reason", paramLabel = "TEXT", description = "For the approver and the audit log.")
                    @Nullable
                    String reason) {
        JsonNode reply = terminal.connect()
                .send(
                        "POST",
                        own("promotions"),
                        fields(
                                "source",
                                source,
                                "target",
                                target,
                                "prune",
                                prune,
                                "dryRun",
                                dryRun,
                                "reason",
                                reason,
                                "sourceGateway",
                                sourceUrl,
                                "sourceMetadata",
                                sourceUrl == null ? null : metadataAt(sourceUrl, source)));
        terminal.show(reply, plan -> {
            plan.path("changes").forEach(line -> terminal.say(line.asText()));
            plan.path("left").forEach(line -> terminal.say("Not part of the plan: " + line.asText()));
            if (plan.path("changes").isEmpty()) {
                terminal.say("Nothing to promote.");
            } else if (plan.has("id")) {
                terminal.say("Next, somebody else who manages %s runs: floegate approve %s"
                        .formatted(target, plan.path("id").asText()));
                terminal.say("Then: floegate promote apply " + plan.path("id").asText());
            }
        });
    }

    @Command(description = "Carry out an approved plan, under your own rights on the target.")
    void apply(@Parameters(paramLabel = "ID") String id) {
        terminal.show(terminal.connect().send("POST", own("promotions", id, "application"), null), done -> {
            done.path("changes").forEach(line -> terminal.say(line.asText()));
            terminal.say("Promoted %s to %s."
                    .formatted(done.path("source").asText(), done.path("on").asText()));
        });
    }

    private JsonNode metadataAt(String url, String name) {
        String id = terminal.env().get("FLOEGATE_SOURCE_CLIENT_ID");
        String secret = terminal.env().get("FLOEGATE_SOURCE_CLIENT_SECRET");
        if (id == null || secret == null) {
            throw new Failure("With --source-url, set FLOEGATE_SOURCE_CLIENT_ID and FLOEGATE_SOURCE_CLIENT_SECRET");
        }
        return GatewayClient.logIn(new Credentials(url, id, secret)).get(own("definition"), fields("table", name));
    }
}
