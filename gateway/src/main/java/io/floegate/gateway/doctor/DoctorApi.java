package io.floegate.gateway.doctor;

import static io.vertx.core.Future.succeededFuture;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.journal.Journal;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.api.DoctorEndpoints;
import io.floegate.gateway.api.Documents;
import io.floegate.gateway.config.Capability;
import io.floegate.gateway.config.CatalogConfig;
import io.floegate.gateway.config.rules.TrinoConfig;
import io.floegate.gateway.copies.AuditTableStatus;
import io.floegate.gateway.copies.Copies;
import io.floegate.gateway.copies.CopyChecks;
import io.floegate.gateway.enforce.Administration;
import io.floegate.gateway.enforce.Inquiry;
import io.floegate.gateway.http.Call;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.http.Router;
import io.floegate.gateway.identity.Caller;
import io.floegate.gateway.identity.Service;
import io.floegate.gateway.storage.StorageMode;
import io.floegate.gateway.storage.Stores;
import io.floegate.gateway.upstream.Upstream;
import io.floegate.gateway.upstream.Upstreams;
import io.floegate.projections.replica.Replica;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Runs every check, for an administrator of the service. Owned by one event loop. */
public final class DoctorApi implements Service {
    public static final String MOUNT = "/api/floegate/v1/doctor";
    private static final String TRY_ISOLATION = DoctorEndpoints.TRY_ISOLATION.operation();

    private final Router<String> routes = new Router<String>()
            .add(
                    DoctorEndpoints.CHECK_UP.method(),
                    DoctorEndpoints.CHECK_UP.pathUnder(MOUNT),
                    DoctorEndpoints.CHECK_UP.operation())
            .add(DoctorEndpoints.TRY_ISOLATION.method(), DoctorEndpoints.TRY_ISOLATION.pathUnder(MOUNT), TRY_ISOLATION);
    private final Administration administration;
    private final Replica replica;
    private final Journal journal;
    private final Upstreams upstreams;
    private final Stores stores;
    private final @Nullable Copies copies;
    private Optional<AuditTableStatus> auditTable = Optional.empty();
    private Optional<IndexCheck> index = Optional.empty();
    private List<TrinoConfig> trino = List.of();

    public DoctorApi(
            Administration administration, Replica replica, Journal journal, Upstreams upstreams, Stores stores) {
        this(administration, replica, journal, upstreams, stores, null);
    }

    @Internal
    public DoctorApi(
            Administration administration,
            Replica replica,
            Journal journal,
            Upstreams upstreams,
            Stores stores,
            @Nullable Copies copies) {
        this.copies = copies;
        this.administration = administration;
        this.replica = replica;
        this.journal = journal;
        this.upstreams = upstreams;
        this.stores = stores;
    }

    @Internal
    public DoctorApi alsoChecking(Optional<AuditTableStatus> table) {
        auditTable = table;
        return this;
    }

    @Internal
    public DoctorApi alsoChecking(IndexCheck check) {
        index = Optional.of(check);
        return this;
    }

    @Internal
    public DoctorApi alsoChecking(Collection<TrinoConfig> clusters) {
        trino = List.copyOf(clusters);
        return this;
    }

    @Override
    public Future<Reply> serve(Call call, Caller caller) {
        String action = routes.match(call).route();
        return administration
                .inspect(caller, action, authority -> {
                    authority.require(Target.of(ObjectPath.SERVICE, Privilege.SERVICE_MANAGE_ACCESS));
                    return authority.inquiry();
                })
                .compose(allowed -> (action.equals(TRY_ISOLATION)
                                ? NodeTrials.run(
                                                upstreams,
                                                stores,
                                                allowed.value().now())
                                        .map(Documents::of)
                                : checkAll(allowed.value()).map(Finding::report))
                        .map(report -> Reply.json(200, report).decidedBy(allowed.decision())));
    }

    private Future<List<Finding>> checkAll(Inquiry inquiry) {
        var checks = new ArrayList<Future<List<Finding>>>();
        checks.add(succeededFuture(kafka(inquiry)));
        index.ifPresent(check -> checks.add(EventLoop.offload(check::run)));
        auditTable.ifPresent(table -> checks.add(
                succeededFuture(List.of(Finding.of(table.config().table().catalog(), table.check(inquiry.state()))))));
        for (Upstream upstream : upstreams.all()) {
            CatalogConfig catalog = upstream.config();
            for (Capability login : Capability.values()) {
                checks.add(login(upstream, login).map(List::of));
            }
            StorageMode storage = stores.modeOf(catalog);
            checks.add(new StorageChecks(upstream, inquiry.state()).run(storage, inquiry.now()));
            if (copies != null) {
                checks.add(new CopyChecks(copies, catalog, inquiry.state())
                        .run()
                        .map(found -> found.stream()
                                .map(finding -> Finding.of(catalog.name(), finding))
                                .toList()));
            }
            if (trino.stream().anyMatch(cluster -> cluster.catalogs().containsValue(catalog.name()))) {
                checks.add(succeededFuture(List.of(TrinoCheck.of(catalog))));
            }
            var layout = new LayoutChecks(catalog, storage, inquiry.state(), inquiry.now());
            checks.add(EventLoop.offload(() -> layout.run(upstream.sync().progress())));
        }
        return EventLoop.concatenated(checks);
    }

    /** The caller's authority was decided on caught-up state, so Kafka has just answered. */
    private List<Finding> kafka(Inquiry inquiry) {
        var findings = new ArrayList<Finding>();
        findings.add(Finding.ok(
                null,
                "kafka",
                "The node has caught up with the log, at revision "
                        + inquiry.state().revision()));
        if (journal.lostEvents() > 0) {
            findings.add(Finding.warn(
                    null,
                    "kafka",
                    "Events that this node could not write since its start: " + journal.lostEvents(),
                    "Look for the outage in the node's log; the audit log lacks those events"));
        }
        if (replica.skippedRecords() > 0) {
            findings.add(Finding.warn(
                    null,
                    "kafka",
                    "Records of the access topic that failed their checks: " + replica.skippedRecords(),
                    "They had no effect. Let only the gateway write to its topics"));
        }
        return findings;
    }

    private static Future<Finding> login(Upstream upstream, Capability login) {
        String catalog = upstream.config().name();
        String check = "login-" + login.label();
        return EventLoop.attempt(() -> upstream.tryLogin(login))
                .map(Finding.ok(catalog, check, "The upstream answers, and takes this login"))
                .otherwise(failure -> Finding.fail(
                        catalog,
                        check,
                        failure,
                        "Check that the upstream is up, and the catalog's uri, warehouse and auth"));
    }
}
