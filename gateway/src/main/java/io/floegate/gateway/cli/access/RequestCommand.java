package io.floegate.gateway.cli.access;

import static io.floegate.gateway.cli.client.GatewayClient.fields;
import static io.floegate.gateway.cli.client.GatewayClient.own;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.Internal;
import io.floegate.gateway.cli.Main;
import io.floegate.gateway.cli.client.Failure;
import io.floegate.gateway.cli.client.ObjectOptions;
import io.floegate.gateway.cli.client.PrivilegeWords;
import io.floegate.gateway.cli.client.Terminal;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Internal
@Command(
        name = "request",
        description = "Ask for an expiring grant, which somebody else must approve.",
        sortOptions = false)
public final class RequestCommand implements Runnable {
    @Parameters(
            paramLabel = "WHAT",
            completionCandidates = PrivilegeWords.class,
            arity = "0..1",
            description = GrantCommand.WHAT_HELP)
    @Nullable
    String privileges;

    @Option(names = "--on", paramLabel = "OBJECT", description = ObjectOptions.NAME_HELP)
    @Nullable
    String on;

    @Option(names = "--kind", paramLabel = "KIND", description = ObjectOptions.KIND_HELP)
    @Nullable
    String kind;

    @Option(names = "--to", paramLabel = "WHO", description = GrantCommand.WHO_HELP + " Default: you.")
    @Nullable
    String to;

    @Option(names = "--for", paramLabel = "DURATION", description = "How long the grant is to last, such as 30m.")
    @Nullable
    String length;

    @Option(names = "--from", paramLabel = "TIME", description = "When it is to start. Default: at the approval.")
    @Nullable
    String from;

    @Option(names = "--extend", paramLabel = "ID", description = "Continue that approved request, without a gap.")
    @Nullable
    String extended;

    @Option(names = "--reason", paramLabel = "TEXT", description = "For the approver and the audit log.")
    @Nullable
    String reason;

    private final Terminal terminal;

    public RequestCommand(Terminal terminal) {
        this.terminal = terminal;
    }

    @Override
    public void run() {
        if (length == null || reason == null || (extended == null && (privileges == null || on == null))) {
            throw new Failure("A request needs --for and --reason, and either WHAT with --on, or --extend");
        }
        showOne(
                terminal,
                terminal.connect()
                        .send(
                                "POST",
                                own("requests"),
                                fields(
                                        "privileges",
                                        privileges == null ? null : List.of(privileges),
                                        "on",
                                        on,
                                        "kind",
                                        kind,
                                        "to",
                                        to,
                                        "for",
                                        length,
                                        "notBefore",
                                        from,
                                        "extends",
                                        extended,
                                        "reason",
                                        reason)));
    }

    @Command(description = "List your requests, and those that you could answer.")
    void list(
            @Option(
                            names = "--status",
                            paramLabel = "STATUS",
                            description = "pending, approved, applied, rejected or lapsed.")
                    @Nullable
                    String status) {
        terminal.show(
                terminal.connect().get(own("requests"), fields("status", status)),
                all -> table(terminal, all.path("requests")));
    }

    @Command(description = "Show a request, with the files that it would delete or the change that it would promote.")
    void show(@Parameters(paramLabel = "ID", description = "As 'floegate request list' shows it.") String id) {
        showOne(terminal, terminal.connect().get(own("requests", id)));
    }

    private static void showOne(Terminal terminal, JsonNode request) {
        terminal.show(request, one -> {
            table(terminal, one);
            one.path("changes").forEach(change -> terminal.say(change.asText()));
            one.path("files").forEach(file -> terminal.say(file.asText()));
            if (one.has("deleted")) {
                terminal.say("Files: %s deleted, %s spared, %s failed."
                        .formatted(one.path("deleted"), one.path("spared"), one.path("failed")));
            }
        });
    }

    public static void table(Terminal terminal, JsonNode requests) {
        terminal.table(
                requests,
                "ID=/id",
                "STATUS=/status",
                "WHAT=/privileges",
                "PROMOTES=/source",
                "ON=/on",
                "FILES=/fileCount",
                "TO=/to",
                "FOR=/for",
                "FROM=/notBefore",
                "UNTIL=/expiresAt",
                "REQUESTER=/requester",
                "ANSWERED BY=/answeredBy",
                "REASON=/reason");
    }

    /** What approve and reject have in common. */
    abstract static class Answer implements Callable<Integer> {
        @Parameters(paramLabel = "ID", description = "As 'floegate request list' shows it.")
        String id;

        @Option(names = "--reason", paramLabel = "TEXT", description = "For the requester and the audit log.")
        @Nullable
        String reason;

        private final Terminal terminal;
        private final String route;

        private Answer(Terminal terminal, String route) {
            this.terminal = terminal;
            this.route = route;
        }

        @Override
        public Integer call() {
            JsonNode answered = terminal.connect().send("POST", own("requests", id, route), fields("reason", reason));
            showOne(terminal, answered);
            return answered.path("failed").asInt() > 0 ? Main.ERROR : 0;
        }
    }

    @Command(
            name = "approve",
            description = "Approve somebody else's request, which makes its grant or deletes its files.")
    public static final class Approve extends Answer {
        public Approve(Terminal terminal) {
            super(terminal, "approval");
        }
    }

    @Command(name = "reject", description = "Reject a request, or withdraw your own.")
    public static final class Reject extends Answer {
        public Reject(Terminal terminal) {
            super(terminal, "rejection");
        }
    }
}
