package io.floegate.gateway.upstream.inventory;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.operation.Route;
import io.floegate.gateway.upstream.SyncProgress;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Collects the names of all tables and views of a catalog before any is looked at, so that an upstream which makes up
 * names without end gets none of them into the log. Owned by one event loop, for one run.
 */
@Internal
public final class CatalogWalk {
    /** So many lists that do not end are the upstream's way, and not one namespace's. */
    private static final int ENDLESS_LISTS = 3;

    private final UpstreamLists lists;
    private final ObjectPath catalog;
    private final SyncProgress progress;
    private final Promise<Set<ObjectPath>> done = Promise.promise();
    private final Queue<ObjectPath> namespaces = new ArrayDeque<>();
    private final Set<ObjectPath> objects = new LinkedHashSet<>();
    private long room = Runtime.getRuntime().maxMemory();
    private int endless;
    private @Nullable Throwable gap;

    public CatalogWalk(UpstreamLists lists, ObjectPath catalog, SyncProgress progress) {
        this.lists = lists;
        this.catalog = catalog;
        this.progress = progress;
    }

    /** The names that could be listed. A namespace that cannot be listed leaves a {@link #gap}, and the others go on. */
    public Future<Set<ObjectPath>> run() {
        list(catalog, Route.LIST_NAMESPACES).onComplete(listed -> next(), done::fail);
        return done.future();
    }

    /** Why some tables may be missing from the names. */
    public Optional<Throwable> gap() {
        return Optional.ofNullable(gap);
    }

    private void next() {
        ObjectPath namespace = namespaces.poll();
        if (namespace == null) {
            done.complete(objects);
            return;
        }
        progress.sawNamespace();
        member(namespace, Route.LIST_TABLES)
                .compose(exists -> exists
                        ? member(namespace, Route.LIST_GENERIC_TABLES)
                                .compose(listed -> member(namespace, Route.LIST_VIEWS))
                                .compose(listed -> member(namespace, Route.LIST_NAMESPACES))
                        : succeededFuture(false))
                .onComplete(listed -> EventLoop.later(this::next), done::fail);
    }

    private Future<Boolean> member(ObjectPath namespace, Route route) {
        return list(namespace, route).recover(failure -> {
            if (failure.getCause() instanceof UpstreamLists.EndlessListException && ++endless >= ENDLESS_LISTS) {
                return failedFuture(failure);
            }
            progress.couldNotRead(namespace, failure);
            gap = gap == null ? failure : gap;
            return lists.probe(catalog).map(true);
        });
    }

    /** False if the namespace is gone. */
    private Future<Boolean> list(ObjectPath container, Route route) {
        return lists.of(container, route, room).map(found -> {
            room -= found.bytes();
            (route == Route.LIST_NAMESPACES ? namespaces : objects).addAll(found.paths());
            if (found.nameless() > 0) {
                progress.couldNotRead(
                        container,
                        "%d of its listed %ss have no name"
                                .formatted(
                                        found.nameless(),
                                        UpstreamLists.kindOf(route).label()));
            }
            return found.exists();
        });
    }
}
