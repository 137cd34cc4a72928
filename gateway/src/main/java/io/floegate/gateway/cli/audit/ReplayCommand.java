package io.floegate.gateway.cli.audit;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.gateway.admin.AccessFileApi;
import io.floegate.gateway.api.AuditLogEndpoints;
import io.floegate.gateway.api.AuditLogEndpoints.DifferenceGroup;
import io.floegate.gateway.api.AuditLogEndpoints.DifferenceList;
import io.floegate.gateway.api.AuditLogEndpoints.ReplayOrder;
import io.floegate.gateway.api.AuditLogEndpoints.ReplayReport;
import io.floegate.gateway.audit.Progress;
import io.floegate.gateway.audit.Replay;
import io.floegate.gateway.cli.Main;
import io.floegate.gateway.cli.client.Failure;
import io.floegate.gateway.cli.client.GatewayClient;
import io.floegate.gateway.cli.client.Received;
import io.floegate.gateway.cli.client.Terminal;
import io.floegate.gateway.cli.policy.PolicyBuild;
import io.floegate.gateway.cli.policy.PolicyCommand;
import io.floegate.gateway.config.AccessFileReader;
import io.floegate.gateway.config.Times;
import io.floegate.policy.PolicyBundle;
import io.floegate.projections.state.AccessState;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "replay",
        description = "Decide recorded requests again and list the differences; or ask what a change would have done.",
        sortOptions = false,
        footer = {"", "The exit status is 1 if there is a difference."})
final class ReplayCommand implements Callable<Integer> {
    @Option(names = "--since", paramLabel = "TIME", description = AuditCommand.TIME_HELP)
    @Nullable
    String since;

    @Option(names = "--until", paramLabel = "TIME", description = AuditCommand.TIME_HELP)
    @Nullable
    String until;

    @Option(names = "--policy", paramLabel = "DIR_OR_BUNDLE", description = "As if this policy had been in force.")
    @Nullable
    Path policy;

    @Option(
            names = "--access",
            paramLabel = "FILE",
            description = "As if what 'apply' would change now had been changed before.")
    @Nullable
    Path access;

    @Option(names = "--prune", description = "With --access: as for 'apply --prune'.")
    boolean prune;

    @Mixin
    ArchiveOption archive;

    private final Terminal terminal;

    ReplayCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException {
        if (prune && access == null) {
            throw new Failure("--prune needs --access");
        }
        Received<ReplayReport> reply =
                archive.file == null ? atGateway() : Received.of(AuditLogEndpoints.REPLAY, Offline.replay(this));
        DifferenceList found = reply.value().found();
        terminal.show(reply, result -> {
            if (!found.differences().isEmpty()) {
                terminal.table(found.differences())
                        .column("PRINCIPAL", DifferenceGroup::principal)
                        .column("OBJECT", DifferenceGroup::object)
                        .column("WAS", DifferenceGroup::was)
                        .column("NOW", DifferenceGroup::now)
                        .column("REQUESTS", DifferenceGroup::count)
                        .column("OPERATIONS", DifferenceGroup::operations)
                        .column("WHY", DifferenceGroup::reason)
                        .column("FIRST DECISION", DifferenceGroup::decision)
                        .print();
            }
            terminal.say("Decisions made again: %s. With another result: %s."
                    .formatted(result.decisions(), found.differentDecisions()));
            result.unknown().forEach(limit -> terminal.say("Note: " + limit));
        });
        terminal.warnOfFlaws(reply.value().skippedRecords(), reply.value().chainBreaks());
        terminal.warnIfCut(found.truncated());
        return found.differences().isEmpty() ? 0 : Main.NO;
    }

    private Received<ReplayReport> atGateway() throws IOException {
        GatewayClient gateway = terminal.connect();
        return gateway.awaitPass(
                AuditLogEndpoints.REPLAY,
                new ReplayOrder(
                        since,
                        until,
                        policy == null ? null : bundle(policy, PolicyCommand.builtInOf(gateway)),
                        access == null ? null : AccessFileReader.load(access),
                        Objects.toString(access, null),
                        prune,
                        true),
                terminal::progress);
    }

    private static String bundle(Path source, PolicyBundle base) {
        return Base64.getEncoder().encodeToString(PolicyBuild.of(source, base).bytes());
    }

    /** Apart from the command, whose methods picocli inspects on every run, which would load the server's classes. */
    private static final class Offline {
        static JsonNode replay(ReplayCommand asked) {
            Instant now = Instant.now();
            var period = new Replay.Period(
                    time("--since", asked.since, now, Instant.MIN), time("--until", asked.until, now, Instant.MAX));
            List<AccessEvent> policy = asked.policy == null
                    ? List.of()
                    : List.of(Replay.activation(bundle(asked.policy, PolicyBundle.builtIn())));
            Path file = asked.access;
            Function<AccessState, List<AccessEvent>> change = state -> file == null
                    ? policy
                    : Stream.concat(
                                    policy.stream(),
                                    AccessFileApi.eventsOf(
                                            file.toString(),
                                            AccessFileReader.load(file),
                                            asked.prune,
                                            state,
                                            state.time(),
                                            everywhere -> true)
                                            .stream())
                            .toList();
            return new Replay(period, policy.isEmpty() && file == null ? null : change, decision -> true)
                    .run(asked.archive.open(asked.terminal.env()), new Progress(asked.terminal::progress));
        }

        private static Instant time(String option, @Nullable String text, Instant now, Instant otherwise) {
            try {
                return text == null ? otherwise : Times.parseOrAge(text, now);
            } catch (IllegalArgumentException e) {
                throw new Failure(option + " is wrong: " + e.getMessage());
            }
        }
    }
}
