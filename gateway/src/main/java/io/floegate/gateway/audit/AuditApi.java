package io.floegate.gateway.audit;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.chain.BrokenLogException;
import io.floegate.eventlog.journal.Journal;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.kafka.LogUnavailableException;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Target;
import io.floegate.eventlog.reader.LogReader;
import io.floegate.eventlog.reader.ReadReport;
import io.floegate.gateway.enforce.Administration;
import io.floegate.gateway.enforce.Authority;
import io.floegate.gateway.enforce.Inquiry;
import io.floegate.gateway.http.Call;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Outage;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.http.Router;
import io.floegate.gateway.identity.Caller;
import io.floegate.gateway.identity.Service;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.time.Duration;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/**
 * Serves the audit log. Each query reads the log through, on one thread for the whole node, so that auditing cannot take
 * more than a core from requests. Thread-safe.
 */
public final class AuditApi implements Service {
    public static final String MOUNT = "/api/floegate/v1/audit";

    static final String ACTION = "readAuditLog";

    private static final int MAX_WAITING = 16;
    private static final Duration OWN_EVENTS_WITHIN = Duration.ofSeconds(1);

    private final Router<String> routes = new Router<String>().add(HttpMethod.GET, "/log", ACTION);
    private final ThreadPoolExecutor scanner =
            new ThreadPoolExecutor(1, 1, 10, TimeUnit.MINUTES, new ArrayBlockingQueue<>(MAX_WAITING), task -> {
                var thread = new Thread(task, "floegate-audit");
                thread.setDaemon(true);
                return thread;
            });
    private final Administration administration;
    private final LogSettings log;
    private final Journal journal;

    public AuditApi(Administration administration, LogSettings log, Journal journal) {
        this.administration = administration;
        this.log = log;
        this.journal = journal;
        // The thread ends when it is idle, so there is nothing to close.
        scanner.allowCoreThreadTimeOut(true);
    }

    @Override
    public Future<Reply> serve(Call call, Caller caller) {
        return administration
                .inspect(caller, routes.match(call).route(), AuditApi::requireAuditor)
                .compose(auditor -> {
                    AuditQuery query =
                            AuditQuery.parse(call.query(), auditor.value().now());
                    return scanLater(query, auditor.value()).map(reply -> reply.decidedBy(auditor.decision()));
                });
    }

    /** Whoever may audit nothing is refused before the log is read. */
    private static Inquiry requireAuditor(Authority authority) {
        Inquiry inquiry = authority.inquiry();
        authority.require(inquiry.placesOfGrants()
                .map(path -> Target.of(path, Privilege.AUDIT_READ))
                .filter(inquiry.filter(ACTION))
                .findFirst()
                .orElse(Target.of(ObjectPath.SERVICE, Privilege.AUDIT_READ)));
        return inquiry;
    }

    private Future<Reply> scanLater(AuditQuery query, Inquiry auditor) {
        try {
            return EventLoop.resume(
                    CompletableFuture.supplyAsync(() -> Reply.json(200, scan(query, auditor)), scanner));
        } catch (RejectedExecutionException e) {
            throw Outage.unavailable("Too many audit queries are waiting", e);
        }
    }

    private ObjectNode scan(AuditQuery query, Inquiry auditor) {
        journal.awaitWritten(OWN_EVENTS_WITHIN);
        var selection = new Selection(query, auditor.state(), auditor.filter(ACTION));
        var activity = new ActivityEntries(selection);
        try (var reader = new LogReader(log)) {
            ReadReport report = reader.readAccess(new AccessEntries(selection)).plus(reader.readActivity(activity));
            activity.finish();
            if (query.wantsReads()) {
                report = report.plus(reader.readReads(activity));
            }
            return selection.toJson().put("skipped-records", report.skipped()).put("chain-breaks", report.breaks());
        } catch (LogUnavailableException | BrokenLogException e) {
            throw Outage.unavailable("The event log cannot be read: " + e.getMessage(), e);
        }
    }
}
