package io.floegate.gateway.cli.access;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.api.RequestEndpoints;
import io.floegate.gateway.api.RequestEndpoints.AnswerNote;
import io.floegate.gateway.api.RequestEndpoints.Approval;
import io.floegate.gateway.api.RequestEndpoints.ApprovedRequest;
import io.floegate.gateway.api.RequestEndpoints.AskedGrant;
import io.floegate.gateway.api.RequestEndpoints.AskedPromotion;
import io.floegate.gateway.api.RequestEndpoints.GrantEnd;
import io.floegate.gateway.api.RequestEndpoints.NewRequest;
import io.floegate.gateway.api.RequestEndpoints.RequestAnswer;
import io.floegate.gateway.api.RequestEndpoints.RequestQuery;
import io.floegate.gateway.api.RequestEndpoints.RequestView;
import io.floegate.gateway.cli.Main;
import io.floegate.gateway.cli.client.Failure;
import io.floegate.gateway.cli.client.ObjectOptions;
import io.floegate.gateway.cli.client.PrivilegeWords;
import io.floegate.gateway.cli.client.Received;
import io.floegate.gateway.cli.client.Terminal;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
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
        var body = new NewRequest(
                privileges == null ? null : List.of(privileges), on, kind, to, length, from, reason, extended);
        terminal.show(terminal.connect().call(RequestEndpoints.REQUEST, body), request -> describe(terminal, request));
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
                terminal.connect().call(RequestEndpoints.LIST, new RequestQuery(status, null)),
                all -> table(terminal, all.requests()));
    }

    @Command(description = "Show a request, with the files that it would delete or the change that it would promote.")
    void show(@Parameters(paramLabel = "ID", description = "As 'floegate request list' shows it.") String id) {
        terminal.show(terminal.connect().call(RequestEndpoints.SHOW, id), details -> {
            describe(terminal, details.request());
            if (details.files() != null) {
                details.files().forEach(terminal::say);
            }
        });
    }

    private static void describe(Terminal terminal, RequestView request) {
        table(terminal, List.of(request));
        Optional.ofNullable(request.promotion())
                .map(AskedPromotion::changes)
                .ifPresent(changes -> changes.forEach(terminal::say));
    }

    public static void table(Terminal terminal, List<RequestView> requests) {
        terminal.table(requests)
                .column("ID", RequestView::id)
                .column("STATUS", RequestView::status)
                .column("WHAT", RequestView::privileges)
                .column("PROMOTES", RequestView::promotion, AskedPromotion::source)
                .column("ON", RequestView::on)
                .column("FILES", RequestView::fileCount)
                .column("TO", RequestView::grant, AskedGrant::to)
                .column("FOR", RequestView::grant, AskedGrant::length)
                .column("FROM", RequestView::grant, AskedGrant::notBefore)
                .column("UNTIL", RequestView::end, GrantEnd::expiresAt)
                .column("REQUESTER", RequestView::requester)
                .column("ANSWERED BY", RequestView::answer, RequestAnswer::answeredBy)
                .column("REASON", RequestView::reason)
                .print();
    }

    /** What approve and reject have in common. */
    abstract static class Answer implements Callable<Integer> {
        @Parameters(paramLabel = "ID", description = "As 'floegate request list' shows it.")
        String id;

        @Option(names = "--reason", paramLabel = "TEXT", description = "For the requester and the audit log.")
        @Nullable
        String reason;
    }

    @Command(
            name = "approve",
            description = "Approve somebody else's request, which makes its grant or deletes its files.")
    public static final class Approve extends Answer {
        @Option(names = "--kind", paramLabel = "KIND", description = ObjectOptions.KIND_HELP)
        @Nullable
        String kind;

        private final Terminal terminal;

        public Approve(Terminal terminal) {
            this.terminal = terminal;
        }

        @Override
        public Integer call() {
            Received<ApprovedRequest> reply =
                    terminal.connect().call(RequestEndpoints.APPROVE, new Approval(reason, kind), id);
            terminal.show(reply, approved -> {
                describe(terminal, approved.request());
                if (approved.deleted() != null) {
                    terminal.say("Files: %s deleted, %s spared, %s failed."
                            .formatted(approved.deleted(), approved.spared(), approved.failed()));
                }
            });
            return Objects.requireNonNullElse(reply.value().failed(), 0) > 0 ? Main.ERROR : 0;
        }
    }

    @Command(name = "reject", description = "Reject a request, or withdraw your own.")
    public static final class Reject extends Answer {
        private final Terminal terminal;

        public Reject(Terminal terminal) {
            this.terminal = terminal;
        }

        @Override
        public Integer call() {
            terminal.show(
                    terminal.connect().call(RequestEndpoints.REJECT, new AnswerNote(reason), id),
                    request -> describe(terminal, request));
            return 0;
        }
    }
}
