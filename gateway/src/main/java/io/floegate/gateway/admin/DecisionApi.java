package io.floegate.gateway.admin;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.chain.BrokenLogException;
import io.floegate.eventlog.event.ActivityEvent;
import io.floegate.eventlog.journal.Journal;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.kafka.LogUnavailableException;
import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Target;
import io.floegate.eventlog.reader.LogReader;
import io.floegate.gateway.enforce.Administration;
import io.floegate.gateway.enforce.Authority;
import io.floegate.gateway.enforce.Inquiry;
import io.floegate.gateway.http.Call;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Outage;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.identity.Caller;
import io.floegate.gateway.identity.Service;
import io.floegate.projections.state.AccessState;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Explains a recorded decision, mounted at {@code /api/floegate/v1/decisions}. It is for auditors: the caller of the
 * request has had all that they may know in its reply. Owned by one event loop, for which it reads the log once at a time.
 */
public final class DecisionApi implements Service {
    private static final Duration OWN_EVENTS_WITHIN = Duration.ofSeconds(1);

    private final AdminRoutes routes;
    private final LogSettings log;
    private final Journal journal;
    private boolean searching;

    public DecisionApi(Administration administration, LogSettings log, Journal journal) {
        this.routes = new AdminRoutes(administration);
        this.log = log;
        this.journal = journal;
        routes.add(HttpMethod.GET, "/{id}", "explainDecision", this::explain);
    }

    @Override
    public Future<Reply> serve(Call call, Caller caller) {
        return routes.serve(call, caller);
    }

    private Future<Reply> explain(AdminCall call) {
        var id = new Id(Inputs.line("id", call.parameter("id"), 64));
        return call.inspect(authority -> requireAuditor(authority, call.action()))
                .compose(auditor -> searchAlone(id)
                        .map(found -> found.filter(decision -> mayAudit(auditor.value(), decision))
                                .map(decision -> Reply.json(
                                                200, describe(auditor.value().state(), decision))
                                        .decidedBy(auditor.decision()))
                                .orElseThrow(() -> Refusal.notFound(
                                                "No decision %s is on record in what you may audit".formatted(id))
                                        .decidedBy(auditor.decision()))));
    }

    /** Whoever may audit nothing is refused before the log is read. */
    private static Inquiry requireAuditor(Authority authority, String action) {
        Inquiry inquiry = authority.inquiry();
        authority.require(inquiry.placesOfGrants()
                .map(path -> Target.of(path, Privilege.AUDIT_READ))
                .filter(inquiry.filter(action))
                .findFirst()
                .orElse(Target.of(ObjectPath.SERVICE, Privilege.AUDIT_READ)));
        return inquiry;
    }

    /** A target without an id had none then, so rights on whatever holds its name today do not count. */
    private static boolean mayAudit(Inquiry auditor, Decision decision) {
        return decision.action().targets().stream()
                .map(then -> Target.of(then.path(), Privilege.AUDIT_READ)
                        .boundTo(Objects.requireNonNullElseGet(then.object(), Id::random)))
                .allMatch(auditor.filter("explainDecision"));
    }

    private Future<Optional<Decision>> searchAlone(Id id) {
        if (searching) {
            throw Outage.unavailable("Another decision is being looked up", null);
        }
        searching = true;
        return EventLoop.offload(() -> search(id)).andThen(done -> searching = false);
    }

    /** The smaller topics come first. */
    private Optional<Decision> search(Id id) {
        journal.awaitWritten(OWN_EVENTS_WITHIN);
        var found = new ArrayList<Decision>();
        Consumer<Decision> compare = decision -> {
            if (decision.id().equals(id)) {
                found.add(decision);
            }
        };
        Consumer<ActivityEvent> activity = event -> {
            if (event instanceof ActivityEvent.Attempted attempt) {
                compare.accept(attempt.decision());
            } else if (event instanceof ActivityEvent.KeysIssued keys) {
                compare.accept(keys.decision());
            } else if (event instanceof ActivityEvent.Read read) {
                compare.accept(read.decision());
            }
        };
        try (var reader = new LogReader(log)) {
            reader.readAccess(record -> record.changes().stream()
                    .flatMap(change -> Stream.ofNullable(change.decision()))
                    .forEach(compare));
            if (found.isEmpty()) {
                reader.readActivity(activity);
            }
            if (found.isEmpty()) {
                reader.readReads(activity);
            }
        } catch (LogUnavailableException | BrokenLogException e) {
            throw Outage.unavailable("The event log cannot be read: " + e.getMessage(), e);
        }
        return found.stream().findFirst();
    }

    private static JsonNode describe(AccessState state, Decision decision) {
        ObjectNode body = Json.object()
                .put("id", decision.id().value())
                .put("time", decision.time().toString())
                .put("principal", decision.subject().name())
                .put("operation", decision.action().name())
                .put("revision", decision.revision())
                .put("policy", decision.policy());
        body.putArray("objects")
                .addAll(decision.action().targets().stream()
                        .map(Target::path)
                        .distinct()
                        .map(GrantJson::place)
                        .toList());
        Explanation.addVerdict(body, decision);
        body.set("grantIds", Json.tree(Explanation.involved(decision).toList()));
        return body.set(
                "grants",
                GrantJson.all(
                        state, Explanation.involved(decision).flatMap(grant -> state.grants().get(grant).stream())));
    }
}
