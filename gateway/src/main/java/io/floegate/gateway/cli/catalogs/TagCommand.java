package io.floegate.gateway.cli.catalogs;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.api.TagEndpoints;
import io.floegate.gateway.api.TagEndpoints.AccessLoss;
import io.floegate.gateway.api.TagEndpoints.AssetQuery;
import io.floegate.gateway.api.TagEndpoints.CarriedTag;
import io.floegate.gateway.api.TagEndpoints.ClearanceRemoval;
import io.floegate.gateway.api.TagEndpoints.ClearanceView;
import io.floegate.gateway.api.TagEndpoints.NewClearance;
import io.floegate.gateway.api.TagEndpoints.RestrictionChange;
import io.floegate.gateway.api.TagEndpoints.RestrictionList;
import io.floegate.gateway.api.TagEndpoints.RestrictionLosses;
import io.floegate.gateway.api.TagEndpoints.RestrictionReport;
import io.floegate.gateway.api.TagEndpoints.TagChange;
import io.floegate.gateway.api.TagEndpoints.TagList;
import io.floegate.gateway.cli.access.GrantCommand;
import io.floegate.gateway.cli.client.GatewayClient;
import io.floegate.gateway.cli.client.ObjectOptions;
import io.floegate.gateway.cli.client.Received;
import io.floegate.gateway.cli.client.Terminal;
import java.util.List;
import java.util.Objects;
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
        showTags(terminal.connect().call(TagEndpoints.ADD, new TagChange(tag, object, kind, column)));
    }

    @Command(description = "Remove a tag that was set by hand, and all that came from it.")
    void remove(
            @Parameters(paramLabel = "TAG") String tag,
            @Parameters(paramLabel = "OBJECT", description = OBJECT_HELP) String object,
            @Option(names = "--column", paramLabel = "NAME", description = COLUMN_HELP) @Nullable String column,
            @Option(names = "--kind", paramLabel = "KIND", description = ObjectOptions.KIND_HELP) @Nullable
                    String kind) {
        showTags(terminal.connect().call(TagEndpoints.REMOVE, new TagChange(tag, object, kind, column)));
    }

    @Command(description = "List an object's tags, and the way by which each came.")
    void show(
            @Parameters(paramLabel = "OBJECT", description = OBJECT_HELP) String object,
            @Option(names = "--kind", paramLabel = "KIND", description = ObjectOptions.KIND_HELP) @Nullable
                    String kind) {
        showTags(terminal.connect().call(TagEndpoints.SHOW, new AssetQuery(object, kind)));
    }

    @Command(description = "Close what carries a tag, or one under it, to all who are not cleared.")
    void restrict(
            @Parameters(paramLabel = "TAG") String tag,
            @Option(names = "--dry-run", description = "Only list who would lose what.") boolean dryRun,
            @Option(names = "--undo", description = "Lift the restriction.") boolean undo) {
        Received<RestrictionReport> reply =
                terminal.connect().call(TagEndpoints.RESTRICT, new RestrictionChange(tag, !undo, dryRun));
        RestrictionLosses effect = undo ? null : reply.value().effect();
        terminal.show(reply, done -> {
            List<String> remaining = Objects.requireNonNullElse(done.remaining(), List.of());
            String name = done.tag();
            String is = dryRun ? "would be" : "is";
            terminal.say(
                    remaining.isEmpty()
                            ? "%s %s %s.".formatted(name, is, undo ? "open" : "restricted")
                            : "%s itself %s no longer restricted. Still restricted: %s."
                                    .formatted(name, is, String.join(",", remaining)));
            if (effect != null) {
                terminal.say("Tables and views that carry it: %s. Who loses what:".formatted(effect.objects()));
                terminal.table(effect.losses())
                        .column("WHO", AccessLoss::principal)
                        .column("JOB", AccessLoss::job)
                        .column("ON", AccessLoss::on)
                        .column("LOSES", AccessLoss::privileges)
                        .print();
            }
        });
        terminal.warnIf(effect != null && effect.truncated(), "the list is too long, and was cut");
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
                        ? gateway.call(TagEndpoints.END_CLEARANCE, new ClearanceRemoval(tag, to))
                        : gateway.call(TagEndpoints.CLEAR, new NewClearance(tag, to, length, null, reason)));
    }

    @Command(description = "List the restricted tags, and who is cleared.")
    void list() {
        showRestrictions(terminal.connect().call(TagEndpoints.LIST_RESTRICTIONS));
    }

    private void showRestrictions(Received<RestrictionList> reply) {
        terminal.show(reply, all -> {
            terminal.say("Restricted: " + (all.restricted().isEmpty() ? "(none)" : String.join(",", all.restricted())));
            terminal.table(all.clearances())
                    .column("CLEARED", ClearanceView::to)
                    .column("FOR", ClearanceView::tag)
                    .column("UNTIL", ClearanceView::expiresAt)
                    .column("REASON", ClearanceView::reason)
                    .print();
        });
    }

    private void showTags(Received<TagList> reply) {
        terminal.show(
                reply,
                all -> terminal.table(all.tags())
                        .column("TAG", CarriedTag::name)
                        .column("COLUMN", CarriedTag::column)
                        .column("RESTRICTED", CarriedTag::restricted)
                        .column("VIA", tag -> tag.direct() ? "set here" : String.join(" > ", tag.via()))
                        .print());
    }
}
