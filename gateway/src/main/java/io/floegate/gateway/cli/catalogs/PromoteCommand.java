package io.floegate.gateway.cli.catalogs;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.Internal;
import io.floegate.gateway.api.Documents;
import io.floegate.gateway.api.RequestEndpoints;
import io.floegate.gateway.api.RequestEndpoints.AskedPromotion;
import io.floegate.gateway.api.RequestEndpoints.DefinitionQuery;
import io.floegate.gateway.api.RequestEndpoints.FiledPromotion;
import io.floegate.gateway.api.RequestEndpoints.NewPromotion;
import io.floegate.gateway.api.RequestEndpoints.PromotionPlan;
import io.floegate.gateway.cli.client.Credentials;
import io.floegate.gateway.cli.client.Failure;
import io.floegate.gateway.cli.client.GatewayClient;
import io.floegate.gateway.cli.client.Received;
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
        GatewayClient gateway = terminal.connect();
        var body = new NewPromotion(
                source,
                target,
                sourceUrl,
                sourceUrl == null ? null : metadataAt(sourceUrl, source),
                prune,
                dryRun,
                reason);
        // The reply to a plan that is filed has the members of a comparison too.
        Received<PromotionPlan> reply = gateway.call(RequestEndpoints.COMPARE_TABLES, body);
        terminal.show(reply, plan -> {
            plan.changes().forEach(terminal::say);
            plan.left().forEach(line -> terminal.say("Not part of the plan: " + line));
            if (plan.changes().isEmpty()) {
                terminal.say("Nothing to promote.");
            } else if (!dryRun) {
                String id = Documents.read(reply.document(), FiledPromotion.class)
                        .request()
                        .id();
                terminal.say("Next, somebody else who manages %s runs: floegate approve %s".formatted(target, id));
                terminal.say("Then: floegate promote apply " + id);
            }
        });
    }

    @Command(description = "Carry out an approved plan, under your own rights on the target.")
    void apply(@Parameters(paramLabel = "ID") String id) {
        terminal.show(terminal.connect().call(RequestEndpoints.APPLY_PROMOTION, id), done -> {
            AskedPromotion promotion = requireNonNull(done.request().promotion());
            promotion.changes().forEach(terminal::say);
            terminal.say("Promoted %s to %s."
                    .formatted(promotion.source(), done.request().on()));
        });
    }

    private ObjectNode metadataAt(String url, String name) {
        String id = terminal.env().get("FLOEGATE_SOURCE_CLIENT_ID");
        String secret = terminal.env().get("FLOEGATE_SOURCE_CLIENT_SECRET");
        if (id == null || secret == null) {
            throw new Failure("With --source-url, set FLOEGATE_SOURCE_CLIENT_ID and FLOEGATE_SOURCE_CLIENT_SECRET");
        }
        return GatewayClient.logIn(new Credentials(url, id, secret))
                .call(RequestEndpoints.SHOW_DEFINITION, new DefinitionQuery(name))
                .value();
    }
}
