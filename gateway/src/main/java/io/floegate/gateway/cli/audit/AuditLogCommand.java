package io.floegate.gateway.cli.audit;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.gateway.api.AuditLogEndpoints;
import io.floegate.gateway.api.AuditLogEndpoints.LogPage;
import io.floegate.gateway.api.AuditLogEndpoints.LogPaging;
import io.floegate.gateway.api.AuditLogEndpoints.LogQuery;
import io.floegate.gateway.cli.client.Failure;
import io.floegate.gateway.cli.client.GatewayClient;
import io.floegate.gateway.cli.client.Received;
import io.floegate.gateway.cli.client.Terminal;
import io.floegate.gateway.http.Json;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "log", description = "List what happened, oldest first.", sortOptions = false)
final class AuditLogCommand implements Callable<Integer> {
    static final List<String> COLUMNS = List.of(
            "TIME=/time",
            "KIND=/kind",
            "PRINCIPAL=/principal",
            "ACTOR=/actor",
            "OBJECT=/object",
            "OUTCOME=/outcome",
            "JOB=/job",
            "DETAIL=/summary");

    private static final Duration POLL = Duration.ofSeconds(1);

    enum Format {
        TABLE,
        JSON,
        JSONL,
        CSV
    }

    @Option(names = "--principal", paramLabel = "NAME", description = "Who acted, or acted for another.")
    @Nullable
    String principal;

    @Option(names = "--object", paramLabel = "OBJECT", description = "This object and all under it, across renames.")
    @Nullable
    String object;

    @Option(names = "--kind", paramLabel = "KIND", description = "Such as grant, revoke, commit or read.")
    @Nullable
    String kind;

    @Option(
            names = "--outcome",
            paramLabel = "OUTCOME",
            description = "Such as allowed, denied, committed or conflict.")
    @Nullable
    String outcome;

    @Option(names = "--job", paramLabel = "ID")
    @Nullable
    String job;

    @Option(
            names = "--tag",
            paramLabel = "TAG",
            description = "Objects that carried this tag, or one under it, then or now.")
    @Nullable
    String tag;

    @Option(names = "--since", paramLabel = "TIME", description = AuditCommand.TIME_HELP)
    @Nullable
    String since;

    @Option(names = "--until", paramLabel = "TIME", description = AuditCommand.TIME_HELP)
    @Nullable
    String until;

    @Option(names = "--limit", paramLabel = "N", description = "How many of the newest entries. Default: 1000.")
    @Nullable
    Integer limit;

    @Option(names = "--page", paramLabel = "TOKEN", description = "The older entries that an earlier run pointed to.")
    @Nullable
    String page;

    @Option(names = "--all", description = "Every match, however many.")
    boolean all;

    @Option(
            names = {"-f", "--follow"},
            description = "Go on, printing entries as they come.")
    boolean follow;

    @Option(names = "--format", paramLabel = "FORMAT", description = "table, json, jsonl or csv.")
    Format format = Format.TABLE;

    private final Terminal terminal;
    private final ArrayNode gathered = JsonNodeFactory.instance.arrayNode();
    private boolean begun;

    AuditLogCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        if (page != null && (all || follow)) {
            throw new Failure("--page goes with neither --all nor --follow");
        }
        terminal.json |= format == Format.JSON;
        format = !terminal.json ? format : follow ? Format.JSONL : Format.JSON;
        GatewayClient gateway = terminal.connect();
        Received<LogPage> reply = print(gateway, page, null);
        LogPaging paging = requireNonNull(reply.value().paging());
        while (all && paging.next() != null) {
            reply = print(gateway, paging.next(), null);
            paging = requireNonNull(reply.value().paging());
        }
        if (format == Format.JSON) {
            terminal.show(((ObjectNode) reply.document()).<JsonNode>set("events", gathered), unused -> {});
        }
        terminal.warnIf(
                paging.next() != null && !follow, "older entries are left out; add --all, or --page " + paging.next());
        terminal.warnOfFlaws(paging.skippedRecords(), paging.chainBreaks());
        while (follow) {
            Thread.sleep(reply.value().truncated() ? 0 : POLL.toMillis());
            try {
                reply = print(gateway, null, reply.value().follow());
            } catch (Failure failure) {
                // The bookmark holds on any node and through a restart, and a login can be made anew.
                if (!Set.of(0, 401, 503).contains(failure.httpStatus())) {
                    throw failure;
                }
                terminal.warn(failure.getMessage() + "; trying again");
                Thread.sleep(POLL.toMillis());
                gateway = failure.httpStatus() == 401 ? terminal.connect() : gateway;
            }
        }
        return 0;
    }

    private Received<LogPage> print(GatewayClient gateway, @Nullable String after, @Nullable String bookmark)
            throws IOException {
        String most = Objects.toString(limit, all ? "10000" : null);
        Received<LogPage> reply = gateway.call(
                AuditLogEndpoints.READ,
                new LogQuery(
                        principal,
                        object,
                        null,
                        kind,
                        outcome,
                        job,
                        tag,
                        null,
                        since,
                        until,
                        most,
                        all ? "oldest" : null,
                        after,
                        bookmark));
        // An age or "now" must not move on with each call.
        since = Objects.toString(reply.value().since(), since);
        until = Objects.toString(reply.value().until(), until);
        JsonNode events = Json.tree(reply.value().events());
        switch (format) {
            case JSON -> events.forEach(gathered::add);
            case JSONL -> events.forEach(event -> terminal.file(event + "\n"));
            case CSV -> terminal.file(AuditCsv.of(events, !begun));
            case TABLE -> {
                if (!begun || !events.isEmpty()) {
                    terminal.table(events, COLUMNS.toArray(String[]::new));
                }
            }
        }
        begun = true;
        return reply;
    }
}
