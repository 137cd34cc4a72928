package io.floegate.gateway.upstream;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Location;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.config.Capability;
import io.floegate.gateway.config.CatalogConfig;
import io.floegate.gateway.config.Flavor;
import io.floegate.gateway.enforce.Permit;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.operation.Operation;
import io.floegate.gateway.operation.Route;
import io.floegate.gateway.operation.Step;
import io.floegate.gateway.upstream.auth.UpstreamCall;
import io.floegate.gateway.upstream.inventory.ListMemory;
import io.floegate.gateway.upstream.inventory.Lookups;
import io.floegate.gateway.upstream.inventory.ReadRestrictions;
import io.floegate.gateway.upstream.inventory.Reservations;
import io.floegate.gateway.upstream.inventory.UpstreamLists;
import io.floegate.gateway.upstream.transport.LargeLoad;
import io.floegate.gateway.upstream.transport.NessiePrefix;
import io.floegate.gateway.upstream.transport.UpstreamClient;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One upstream catalog. A caller's request goes to it only with a permit, and a write only once. */
public final class Upstream {
    public static final Map<String, String> ASK_FOR_KEYS = Map.of("X-Iceberg-Access-Delegation", "vended-credentials");

    private static final int CALLS_IN_A_REQUEST = 10;

    private final CatalogConfig config;
    private final UpstreamClient session;
    private final Lookups lookups;
    private final UpstreamLists lists;
    private final Inventory inventory;
    private final OwnChanges ownChanges;
    private final CatalogSync sync;
    private final Reservations reservations;
    private final ReadRestrictions restrictions;

    Upstream(Upstreams.Surroundings node, CatalogConfig config, Function<Upstream, Future<?>> afterSync) {
        this.config = config;
        this.session = new UpstreamClient(node, config);
        this.lookups = new Lookups(session, node.enforcer());
        this.inventory = new Inventory(node, lookups, config);
        this.lists = new UpstreamLists(session);
        this.ownChanges = new OwnChanges(node, config, lookups, lists, inventory);
        this.reservations = new Reservations(config, inventory, node.enforcer());
        this.restrictions = node.sightings().restrictions();
        this.sync = new CatalogSync(node, config, lists, inventory, () -> afterSync.apply(this));
    }

    public CatalogConfig config() {
        return config;
    }

    /** The namespaces, tables or views right inside a container, for a caller whose right to see it has been checked. */
    @Internal
    public Future<Set<ObjectPath>> list(ObjectPath container, Route route, ListMemory memory) {
        return lists.names(container, route, memory);
    }

    public Inventory inventory() {
        return inventory;
    }

    public OwnChanges ownChanges() {
        return ownChanges;
    }

    public Reservations reservations() {
        return reservations;
    }

    public CatalogSync sync() {
        return sync;
    }

    /** For what is served without asking the upstream: a 503 unless the log has pinned this node's settings for the catalog. */
    public void requirePinned() {
        if (!session.isPinned()) {
            throw session.notPinned();
        }
    }

    public Future<Dialect> dialect() {
        return session.dialect();
    }

    /**
     * Fails with an outage that is safe to repeat if the upstream cannot have acted.
     *
     * @param parameters beside the operation's own: a page token or a plan id
     */
    public Future<UpstreamReply> forward(
            Permit permit, Operation operation, Map<String, String> parameters, Map<String, String> headers) {
        requireFit(permit, operation);
        return dialect().compose(dialect -> {
            // Gravitino's bare 404 would read as a missing table.
            if (config.flavor() == Flavor.GRAVITINO
                    && operation.route() == Route.COMMIT_TRANSACTION
                    && !dialect.routes().contains(Route.COMMIT_TRANSACTION)) {
                throw new Refusal(
                        406,
                        "UnsupportedOperationException",
                        "The catalog '%s' has no transactions: commit to each table by itself"
                                .formatted(config.name()));
            }
            if (operation.route().isGeneric() && !dialect.routes().contains(operation.route())) {
                return withoutGenericTables(operation);
            }
            AwsCatalogs.check(config, dialect, operation);
            if (AwsCatalogs.listsNested(config.flavor(), operation.route(), operation.path())) {
                return emptyList(operation.path(), "namespaces");
            }
            for (Step step : operation.steps()) {
                dialect.check(step.path());
                Optional.ofNullable(step.change().renameTo()).ifPresent(dialect::check);
            }
            var query = new LinkedHashMap<>(operation.query());
            query.putAll(parameters);
            String target = dialect.target(operation.route(), operation.path(), query);
            Buffer body = operation.body() == null ? null : Buffer.buffer(Json.bytes(operation.body()));
            HttpMethod method = operation.route().method();
            UpstreamCall call = UpstreamCall.of(permit, operation);
            return operation.action().writes()
                    ? session.sendOnce(call, method, target, headers, body)
                    : session.read(call, method, target, headers, body);
        });
    }

    /** Answers as an upstream that has none would. Their loads and drops never come this far. */
    private Future<UpstreamReply> withoutGenericTables(Operation operation) {
        if (operation.route() != Route.LIST_GENERIC_TABLES) {
            throw Refusal.unsupported(
                    "The catalog '%s' has no generic tables: it holds only Iceberg tables".formatted(config.name()));
        }
        return emptyList(operation.path(), "identifiers");
    }

    private Future<UpstreamReply> emptyList(ObjectPath namespace, String field) {
        return lookups.look(namespace).map(seen -> {
            if (!seen.exists()) {
                throw Refusal.missing(namespace);
            }
            return new UpstreamReply(200, HttpHeaders.headers(), Buffer.buffer("{\"%s\":[]}".formatted(field)));
        });
    }

    /** As {@link #forward}, for the load of a table or view. */
    public Future<Loaded> load(Permit permit, Operation operation, Map<String, String> headers) {
        return load(permit, operation, headers, null);
    }

    /** @param large may take over the reply of a large table */
    @Internal
    public Future<Loaded> load(
            Permit permit, Operation operation, Map<String, String> headers, @Nullable LargeLoad large) {
        requireFit(permit, operation);
        return dialect().compose(dialect -> {
            AwsCatalogs.check(config, dialect, operation);
            return session.load(
                    UpstreamCall.of(permit, operation),
                    dialect.target(operation.route(), operation.path(), operation.query()),
                    headers,
                    large);
        });
    }

    private static void requireFit(Permit permit, Operation operation) {
        if (!permit.decision().action().name().equals(operation.action().name())) {
            throw new IllegalArgumentException("The permit is for another operation");
        }
    }

    /** Where Nessie's reply to a commit has a link, finds the file that this very commit wrote. It never fails: the commit stands. */
    public Future<MetadataReply> withFileNamed(ObjectPath path, MetadataReply reply) {
        return Optional.ofNullable(reply.link())
                .filter(link -> config.flavor() == Flavor.NESSIE)
                .flatMap(NessiePrefix::commitIn)
                .map(commit -> lookups.lookAt(commit, path)
                        .map(seen ->
                                Objects.equals(seen.uuid(), reply.uuid()) ? reply.naming(seen.metadataFile()) : reply)
                        .otherwise(reply))
                .orElse(succeededFuture(reply));
    }

    /** Loads a table under one of the gateway's logins, for the keys that the upstream gives to that login. */
    public Future<UpstreamReply> loadWithKeys(@Nullable Permit permit, ObjectPath table, Capability login) {
        return dialect()
                .compose(dialect -> session.read(
                        new UpstreamCall(login, List.of(table), permit),
                        HttpMethod.GET,
                        dialect.target(Route.LOAD_TABLE, table, Map.of("snapshots", "refs")),
                        ASK_FOR_KEYS,
                        null));
    }

    /** Notes whether a table came with {@code read-restrictions} for this caller. */
    public void sawRestrictions(Permit permit, ObjectPath table, MetadataReply reply) {
        restrictions.saw(permit, table, reply);
    }

    /** Fails with a 403 if the upstream restricts what the caller may read of the table, since its files show everything. */
    public Future<Void> requireUnrestricted(Permit permit, ObjectPath table) {
        return restrictions.require(session, permit, table);
    }

    /** Where the upstream is likely to put a table of that name. It never fails. */
    public Future<List<Location>> usualLocations(ObjectPath table) {
        return lookups.usualLocations(table, config.locations());
    }

    /**
     * Drops, without its files, the table that this permit has just created. True if it is gone, false if it stands, and
     * a failure if that is not known. The name is checked first: the reply may be a stored one, to an Idempotency-Key.
     */
    public Future<Boolean> undoCreate(Permit permit, ObjectPath table, String uuid) {
        return lookups.look(table).otherwise(Sighting.SOMETHING).compose(seen -> {
            if (seen.exists() && seen.uuid() == null) {
                return succeededFuture(false);
            }
            return uuid.equals(seen.uuid()) ? drop(permit, table) : failedFuture(Inventory.keepsChanging(table));
        });
    }

    /** The gateway's own look at a table, with all of its history. */
    public Future<Sighting> lookWithSnapshots(ObjectPath path) {
        return lookups.lookWithSnapshots(path);
    }

    /** Shows that the upstream takes the login for that capability, with a request that changes nothing. */
    public Future<Void> tryLogin(Capability login) {
        return session.askForDialect(login).mapEmpty();
    }

    private Future<Boolean> drop(Permit permit, ObjectPath table) {
        return dialect()
                .compose(dialect -> session.sendOnce(
                        new UpstreamCall(Capability.DDL, List.of(table), permit),
                        HttpMethod.DELETE,
                        dialect.target(Route.DROP_TABLE, table, Map.of("purgeRequested", "false")),
                        Map.of(),
                        null))
                .transform(dropped -> {
                    Future<Boolean> gone = inventory.identify(table).map(seen -> !seen.exists());
                    return dropped.succeeded() && dropped.result().status() == 204 ? gone.otherwise(true) : gone;
                });
    }

    /** Requests that are under way may still need several calls, so the connections close only later. */
    void retire(Vertx vertx) {
        sync.retire();
        vertx.setTimer(config.timeout().multipliedBy(CALLS_IN_A_REQUEST).toMillis(), timer -> session.close());
    }
}
