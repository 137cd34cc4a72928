package io.floegate.gateway.audit;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.Internal;
import io.floegate.eventlog.archive.Archive;
import io.floegate.eventlog.chain.BrokenLogException;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.kafka.LogUnavailableException;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.reader.LogSource;
import io.floegate.gateway.api.AuditEndpoints;
import io.floegate.gateway.api.AuditLogEndpoints;
import io.floegate.gateway.api.AuditLogEndpoints.ReplayOrder;
import io.floegate.gateway.api.AuditLogEndpoints.VerifyOrder;
import io.floegate.gateway.api.Documents;
import io.floegate.gateway.api.Endpoint;
import io.floegate.gateway.audit.history.AccessReview;
import io.floegate.gateway.audit.history.DecisionLookup;
import io.floegate.gateway.audit.history.ObjectAccess;
import io.floegate.gateway.audit.history.PrincipalRights;
import io.floegate.gateway.audit.history.WhoCan;
import io.floegate.gateway.audit.log.AuditQuery;
import io.floegate.gateway.audit.log.Entry;
import io.floegate.gateway.audit.log.EntryCounts;
import io.floegate.gateway.audit.log.LogPages;
import io.floegate.gateway.config.AccessFile;
import io.floegate.gateway.enforce.Administration;
import io.floegate.gateway.enforce.Authority;
import io.floegate.gateway.enforce.Policies;
import io.floegate.gateway.http.Call;
import io.floegate.gateway.http.Errors;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Outage;
import io.floegate.gateway.http.Problem;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.http.Router;
import io.floegate.gateway.http.Streamed;
import io.floegate.gateway.identity.Caller;
import io.floegate.gateway.identity.Service;
import io.floegate.gateway.upstream.TokenIssuer;
import io.floegate.projections.activity.ActivityView;
import io.floegate.projections.history.HistoryIndex;
import io.floegate.projections.state.AccessState;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Serves the auditor's questions. One thread of the node answers the quick ones and another the passes over the whole log,
 * so that auditing cannot crowd out requests. Thread-safe.
 */
public final class AuditApi implements Service {
    public static final String MOUNT = "/api/floegate/v1/audit";

    @Internal
    public static final String ACTION = "readAuditLog";

    /** Gives the events that applying an access file would make. */
    public interface AccessFiles {
        List<AccessEvent> eventsOf(
                String name, String yaml, boolean prune, AccessState state, Instant now, Predicate<ObjectPath> audited);
    }

    private record Route(
            BiFunction<Authority, HistoryIndex, Auditor> check, BiFunction<Call, Auditor, Future<Reply>> answer) {}

    private final Router<Route> routes = new Router<>();
    private final FairExecutor questions = new FairExecutor("floegate-audit");
    private final FairExecutor passes = new FairExecutor("floegate-audit-pass");
    private final Administration administration;
    private final Trail trail;

    private final AccessFiles accessFiles;
    private final @Nullable TokenIssuer checkpoints;

    /** Its checkpoints are not signed, and its proposals list only the grants, each under the role that carries it. */
    public AuditApi(Administration administration, Trail trail, AccessFiles accessFiles) {
        this(administration, trail, accessFiles, AccessReview::grantsByRole, null);
    }

    /**
     * @param export writes a state as an access file
     * @param checkpoints signs them, with keys that serve nothing else
     */
    @Internal
    public AuditApi(
            Administration administration,
            Trail trail,
            AccessFiles accessFiles,
            BiFunction<AccessState, Instant, AccessFile> export,
            @Nullable TokenIssuer checkpoints) {
        this.checkpoints = checkpoints;
        this.administration = administration;
        this.trail = trail;

        this.accessFiles = accessFiles;
        // Past policies get engines of their own, so that they cannot push out the one in force.
        var policies = Policies.remembering();
        addQuestion(
                AuditLogEndpoints.READ,
                (query, auditor) -> new LogPages(trail, auditor, AuditQuery.parse(query, auditor.now())).answer());
        addQuestion(AuditLogEndpoints.COUNT, (query, auditor) -> new EntryCounts(trail, auditor, query).answer());
        addQuestion(
                AuditEndpoints.SHOW_ACCESS,
                (query, auditor) -> new ObjectAccess(policies, trail.history().read(), auditor).answer(query));
        addQuestion(
                AuditEndpoints.WHO_CAN,
                (query, auditor) -> new WhoCan(policies, trail.history().read(), auditor).answer(query));
        addQuestion(
                AuditEndpoints.WHAT_CAN,
                (query, auditor) ->
                        new PrincipalRights(policies, trail.history().read(), auditor).of(query));
        addQuestion(
                AuditEndpoints.DIFF,
                (query, auditor) ->
                        new PrincipalRights(policies, trail.history().read(), auditor).between(query));
        add(
                AuditEndpoints.REVIEW,
                question(
                        AuditEndpoints.REVIEW,
                        passes,
                        (query, auditor) -> new AccessReview(trail, auditor, export).answer(query)));
        add(AuditLogEndpoints.REPLAY, new Route(Auditor::ofSomething, this::replay));
        add(AuditLogEndpoints.VERIFY, new Route(Auditor::ofService, this::verify));
        routes.add(
                HttpMethod.GET,
                "/archive",
                new Route(
                        Auditor::ofEverything,
                        (call, auditor) -> succeededFuture(Reply.streamed(
                                "application/zip", new Streamed(passes.of(auditor.principal()), out -> {
                                    try (LogSource source = trail.source()) {
                                        Archive.write(source, out);
                                    }
                                })))));
    }

    @Override
    public Future<Reply> serve(Call call, Caller caller) {
        return serve(call, caller, ACTION, routes.match(call).route());
    }

    /** Does work that reads the log on the thread of the quick questions, in that principal's turn. */
    @Internal
    public Future<Reply> inTurn(Id principal, Supplier<JsonNode> work) {
        return on(questions.of(principal), work);
    }

    /** Explains a recorded decision. It is for auditors: the caller of the request has had all that they may know in its reply. */
    public Future<Reply> serveDecision(Call call, Caller caller) {
        String id = new Router<String>()
                .add(HttpMethod.GET, "/{id}", "")
                .match(call)
                .parameter("id");
        return serve(
                call,
                caller,
                AuditEndpoints.EXPLAIN_DECISION.operation(),
                new Route(
                        Auditor::ofSomething,
                        (asked, auditor) -> on(
                                questions.of(auditor.principal()),
                                () -> Documents.of(new DecisionLookup(
                                                trail, trail.history().read(), auditor)
                                        .explain(new Id(id))))));
    }

    /** The public keys of checkpoints, as a JWK set. */
    @Internal
    public Future<Reply> checkpointKeys() {
        return requireNonNull(checkpoints).keys();
    }

    public Future<Reply> serveAlerts(Call call, Caller caller) {
        new Router<String>().add(HttpMethod.GET, "", "").match(call);
        return serve(
                call,
                caller,
                ACTION,
                question(
                        AuditLogEndpoints.LIST_ALERTS,
                        questions,
                        (query, auditor) -> Alerts.list(trail, auditor, query)));
    }

    /** The minute in which each grant last carried a request or a change of access. The caller checks the authority to know. */
    @Internal
    public Future<Map<Id, Instant>> lastUses(Id asker) {
        return ask(asker, () -> {
            var uses = new HashMap<>(trail.read(Trail.WITH_READS, ActivityView::lastUses));
            trail.history()
                    .read()
                    .lastUses((id, time) ->
                            uses.merge(id, time.truncatedTo(ChronoUnit.MINUTES), (a, b) -> a.isAfter(b) ? a : b));
            return uses;
        });
    }

    @Internal
    public Future<AccessState> stateAt(Id asker, long revision) {
        return ask(asker, () -> trail.history().read().at(revision).orElseThrow());
    }

    private <T> Future<T> ask(Id asker, Supplier<T> question) {
        return EventLoop.resume(CompletableFuture.supplyAsync(() -> readingLog(question), questions.of(asker)));
    }

    private Future<Reply> serve(Call call, Caller caller, String action, Route route) {
        return administration
                .inspect(caller, action, authority -> route.check().apply(authority, trail.history()))
                .compose(allowed -> EventLoop.attempt(() -> route.answer().apply(call, allowed.value()))
                        .map(reply -> reply.decidedBy(allowed.decision()))
                        .recover(failure -> failedFuture(
                                failure instanceof Refusal refusal ? refusal.decidedBy(allowed.decision()) : failure)));
    }

    private void add(Endpoint<?, ?> endpoint, Route route) {
        routes.add(endpoint.method(), endpoint.pathUnder(MOUNT), route);
    }

    private <Q extends Record, R> void addQuestion(Endpoint<Q, R> endpoint, BiFunction<Q, Auditor, R> answer) {
        add(endpoint, question(endpoint, questions, answer));
    }

    private static <Q extends Record, R> Route question(
            Endpoint<Q, R> endpoint, FairExecutor thread, BiFunction<Q, Auditor, R> answer) {
        return new Route(
                Auditor::ofSomething,
                (call, auditor) -> on(
                        thread.of(auditor.principal()),
                        () -> Documents.of(answer.apply(endpoint.readParameters(call), auditor))));
    }

    private Future<Reply> replay(Call call, Auditor auditor) {
        ReplayOrder body = AuditLogEndpoints.REPLAY.read(call);
        if (body.policy() != null && !auditor.mayAudit(Entry.About.SERVICE)) {
            throw Refusal.forbidden(
                    "Trying out a policy takes SERVICE_MANAGE_ACCESS; an archive can be replayed offline");
        }
        Replay.Period period = AuditParameters.period(body.since(), body.until(), auditor.now());
        return pass(auditor, body.progress(), progress -> {
            var changes = new ArrayList<AccessEvent>();
            if (body.policy() != null) {
                changes.add(Replay.activation(body.policy()));
            }
            if (body.access() != null) {
                changes.addAll(accessFiles.eventsOf(
                        Objects.requireNonNullElse(body.accessName(), "access"),
                        body.access(),
                        body.prune(),
                        auditor.state(),
                        auditor.now(),
                        auditor::mayAudit));
            }
            return new Replay(
                            period,
                            body.policy() != null || body.access() != null ? state -> changes : null,
                            auditor::mayAudit)
                    .run(trail.source(), trail.history(), progress);
        });
    }

    private Future<Reply> verify(Call call, Auditor auditor) {
        VerifyOrder body = AuditLogEndpoints.VERIFY.read(call);
        return pass(auditor, body.progress(), progress -> {
            ObjectNode result = Verifying.run(trail.source(), body.checkpoint(), auditor.now(), progress);
            if (checkpoints != null && result.get("checkpoint") instanceof ObjectNode checkpoint) {
                CheckpointSignature.sign(checkpoint, checkpoints);
            }
            return result;
        });
    }

    /** With progress, the reply is JSON lines, of which the last has the result or the error. */
    private Future<Reply> pass(Auditor auditor, boolean showsProgress, Function<Progress, JsonNode> work) {
        if (!showsProgress) {
            return on(passes.of(auditor.principal()), () -> work.apply(new Progress(percent -> {})));
        }
        return succeededFuture(Reply.streamed(
                "application/x-ndjson", new Streamed(passes.of(auditor.principal()), out -> {
                    Consumer<JsonNode> line = json -> {
                        try {
                            out.write(Json.bytes(json));
                            out.write('\n');
                            out.flush();
                        } catch (IOException e) {
                            throw new UncheckedIOException(e);
                        }
                    };
                    try {
                        line.accept(Json.object()
                                .set(
                                        "result",
                                        readingLog(() -> work.apply(new Progress(percent ->
                                                line.accept(Json.object().put("percent", percent)))))));
                    } catch (Problem problem) {
                        line.accept(
                                Json.parse(requireNonNull(Errors.reply(problem).body())));
                    }
                })));
    }

    private static Future<Reply> on(Executor thread, Supplier<JsonNode> work) {
        return EventLoop.resume(CompletableFuture.supplyAsync(() -> Reply.json(200, readingLog(work)), thread));
    }

    private static <T> T readingLog(Supplier<T> work) {
        try {
            return work.get();
        } catch (LogUnavailableException | BrokenLogException e) {
            throw Outage.unavailable("The event log cannot be read: " + e.getMessage(), e);
        }
    }
}
