package io.floegate.gateway.upstream;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.config.CatalogConfig;
import io.floegate.gateway.enforce.Administration;
import io.floegate.gateway.enforce.Enforcer;
import io.floegate.gateway.http.EventLoop;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Looks at every table and view of an upstream, so that the log knows of those that no request has touched. */
public final class CatalogSync {
    private static final Logger LOG = LoggerFactory.getLogger(CatalogSync.class);
    private static final int AT_ONCE = 8;
    private static final Duration RETRY_AFTER = Duration.ofSeconds(2);

    private final Vertx vertx;
    private final CatalogConfig catalog;
    private final Lookups lookups;
    private final Inventory inventory;
    private final Enforcer enforcer;
    private final Administration administration;
    private final SyncProgress progress;
    private boolean retired;

    CatalogSync(Upstreams.Surroundings node, CatalogConfig catalog, Lookups lookups, Inventory inventory) {
        this.vertx = node.vertx();
        this.catalog = catalog;
        this.lookups = lookups;
        this.inventory = inventory;
        this.enforcer = node.enforcer();
        this.administration = node.administration();
        this.progress = node.syncs().computeIfAbsent(catalog.name(), name -> new SyncProgress());
    }

    public SyncProgress progress() {
        return progress;
    }

    /** Runs now and then at the catalog's interval; sooner while no run has ever come to its end. */
    public void keepRunning() {
        if (retired) {
            return;
        }
        run().onComplete(done ->
                vertx.setTimer((isSynced() ? catalog.syncInterval() : RETRY_AFTER).toMillis(), timer -> keepRunning()));
    }

    /** Runs until one run has come to its end, as after the name was pointed at another upstream. */
    public void keepTrying() {
        run().onComplete(done -> {
            if (!retired && !isSynced()) {
                vertx.setTimer(RETRY_AFTER.toMillis(), timer -> keepTrying());
            }
        });
    }

    /** Does nothing if a run is under way on this node. */
    public Future<Void> run() {
        if (!progress.begin(enforcer.now())) {
            return succeededFuture();
        }
        var seen = new HashSet<ObjectPath>();
        return walk(ObjectPath.ofCatalog(catalog.name()), seen)
                .compose(walked -> identifyAll(enforcer.lastKnown().bindings().attached().keySet().stream()
                        .filter(path -> path.catalog().equals(catalog.name()) && !seen.contains(path))
                        .toList()))
                .compose(checked ->
                        administration.note(state -> state.places().synced().contains(catalog.name())
                                ? List.of()
                                : List.of(new AccessEvent.CatalogSynced(catalog.name()))))
                .andThen(result -> {
                    progress.end(result.cause());
                    if (result.failed()) {
                        LOG.warn(
                                "Could not list the catalog '{}': {}",
                                catalog.name(),
                                result.cause().getMessage());
                    }
                })
                .mapEmpty();
    }

    /** For a catalog that may not be synced by itself. The first run is awaited; a later one starts if the last is old. */
    public Future<Void> refresh() {
        Future<Void> running =
                !isSynced() || !progress.startedAfter(enforcer.now().minus(catalog.syncInterval()))
                        ? run()
                        : succeededFuture();
        return isSynced() ? succeededFuture() : running;
    }

    void retire() {
        retired = true;
    }

    private boolean isSynced() {
        return enforcer.lastKnown().places().synced().contains(catalog.name());
    }

    private Future<Void> walk(ObjectPath container, Set<ObjectPath> seen) {
        return lookups.list(container, Kind.NAMESPACE)
                .compose(children -> inTurn(children.stream().filter(seen::add).iterator(), namespace -> {
                    progress.sawNamespace();
                    return inTurn(
                                    List.of(Kind.TABLE, Kind.VIEW).iterator(),
                                    kind -> lookups.list(namespace, kind)
                                            .compose(members -> identifyAll(members.stream()
                                                    .filter(seen::add)
                                                    .toList())))
                            .compose(done -> walk(namespace, seen));
                }));
    }

    /** One table that cannot be loaded must not keep the others from being used, but an upstream that is away ends the run. */
    private Future<Void> identifyAll(List<ObjectPath> paths) {
        Iterator<ObjectPath> next = paths.iterator();
        return Future.join(IntStream.range(0, AT_ONCE)
                        .mapToObj(lane -> inTurn(
                                next,
                                path -> inventory
                                        .identify(path)
                                        .<Void>mapEmpty()
                                        .recover(failure -> {
                                            progress.couldNotRead(path, failure);
                                            // Only a failure to reach the upstream or the log has a cause.
                                            return failure.getCause() == null
                                                    ? succeededFuture()
                                                    : failedFuture(failure);
                                        })
                                        .andThen(done -> progress.sawObject())))
                        .toList())
                .mapEmpty();
    }

    private <T> Future<Void> inTurn(Iterator<T> items, Function<T, Future<Void>> work) {
        Promise<Void> all = Promise.promise();
        next(items, work, all);
        return all.future();
    }

    /** Each step starts afresh on the event loop, so that a long list builds no deep chain of callbacks. */
    private <T> void next(Iterator<T> items, Function<T, Future<Void>> work, Promise<Void> all) {
        if (!items.hasNext()) {
            all.complete();
            return;
        }
        EventLoop.attempt(() -> work.apply(items.next()))
                .onComplete(done -> vertx.runOnContext(later -> next(items, work, all)), all::fail);
    }
}
