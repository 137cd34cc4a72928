package io.floegate.gateway.upstream;

import static io.vertx.core.Future.succeededFuture;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.config.CatalogConfig;
import io.floegate.gateway.enforce.Administration;
import io.floegate.gateway.enforce.Enforcer;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.ReplyRoom;
import io.floegate.gateway.http.Tracing;
import io.floegate.gateway.operation.Names;
import io.floegate.gateway.upstream.inventory.ListMemory;
import io.floegate.projections.state.AccessState;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;

/** The catalogs that this node serves, by name. */
public final class Upstreams {
    private final Map<String, Upstream> byName = new TreeMap<>();
    private final Surroundings node;
    private Function<Upstream, Future<?>> afterSync = upstream -> succeededFuture();

    /** @param syncs by catalog; concurrent, since the node's event loops share it */
    public record Surroundings(
            Vertx vertx,
            TokenIssuer issuer,
            Enforcer enforcer,
            Administration administration,
            Map<String, SyncProgress> syncs,
            Sightings sightings,
            ReplyRoom room,
            Tracing tracing) {}

    public Upstreams(Surroundings node) {
        this.node = node;
    }

    /** Keeps the upstreams whose settings are as they were, with their connections and logins, and gives the new ones. */
    public List<Upstream> adopt(Collection<CatalogConfig> catalogs) {
        List<Upstream> outdated = byName.values().stream()
                .filter(upstream -> !catalogs.contains(upstream.config()))
                .toList();
        byName.values().removeAll(outdated);
        outdated.forEach(upstream -> upstream.retire(node.vertx()));
        List<Upstream> fresh = catalogs.stream()
                .filter(catalog -> !byName.containsKey(catalog.name()))
                .map(catalog -> new Upstream(node, catalog, synced -> afterSync.apply(synced)))
                .toList();
        fresh.forEach(upstream -> byName.put(upstream.config().name(), upstream));
        return fresh;
    }

    /** The node's newest state, however old. */
    @Internal
    public AccessState lastKnown() {
        return node.enforcer().lastKnown();
    }

    /** For the lists of one request by that owner. */
    @Internal
    public ListMemory listMemory(Object owner) {
        return new ListMemory(node.room(), owner);
    }

    /** Sets the last step of each sync. */
    public void afterEachSync(Function<Upstream, Future<?>> step) {
        afterSync = step;
    }

    public Collection<Upstream> all() {
        return Collections.unmodifiableCollection(byName.values());
    }

    public Set<String> names() {
        return Collections.unmodifiableSet(byName.keySet());
    }

    public Optional<Upstream> find(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    /** The catalog that holds the path, or a 404. */
    public Upstream of(ObjectPath path) {
        return find(path.catalog()).orElseThrow(() -> Refusal.missing(path));
    }

    /**
     * Whether the object exists upstream. If it is a table or view, its binding is in the node's state by then. This asks
     * the upstream, so check the caller's authority first.
     */
    public Future<Boolean> exists(ObjectPath path) {
        if (path.depth() < 2 || !byName.containsKey(path.catalog())) {
            return succeededFuture(path.depth() == 0 || byName.containsKey(path.catalog()));
        }
        Upstream upstream = of(path);
        return EventLoop.attempt(() -> upstream.inventory()
                        .identify(Names.checked(upstream.config().flavor(), path)))
                .map(Sighting::exists);
    }
}
