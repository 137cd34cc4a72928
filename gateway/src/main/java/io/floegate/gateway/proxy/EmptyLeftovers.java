package io.floegate.gateway.proxy;

import static io.vertx.core.Future.succeededFuture;

import io.floegate.eventlog.model.Location;
import io.floegate.gateway.config.CatalogConfig;
import io.floegate.gateway.enforce.Enforcer;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.storage.Site;
import io.floegate.gateway.storage.Stores;
import io.floegate.gateway.upstream.Upstream;
import io.floegate.projections.state.AccessState;
import io.floegate.projections.state.Leftover;
import io.vertx.core.Future;
import java.util.List;

/** Ends the guard on {@link Leftover leftover files} where the store shows that none are left. */
final class EmptyLeftovers {
    /** Each costs a call to the store. */
    private static final int LOOKED_AT = 16;

    private final Stores stores;
    private final Enforcer enforcer;

    EmptyLeftovers(Stores stores, Enforcer enforcer) {
        this.stores = stores;
        this.enforcer = enforcer;
    }

    /**
     * Looks at the leftovers of this catalog that overlap the locations, and tells whether it freed any. It never fails.
     *
     * @param purged whether the gateway has just deleted the files. Otherwise a place for which keys may be out could still fill
     */
    Future<Boolean> release(Upstream upstream, List<Location> locations, boolean purged) {
        CatalogConfig catalog = upstream.config();
        AccessState state = enforcer.lastKnown();
        List<Leftover> leftovers = locations.stream()
                .flatMap(state.places().leftovers()::overlapping)
                .distinct()
                .filter(leftover ->
                        catalog.storage().hasKeys() && leftover.path().catalog().equals(catalog.name()))
                .limit(LOOKED_AT)
                .toList();
        List<Future<List<Location>>> empty = leftovers.stream()
                .flatMap(leftover -> leftover.locations().stream())
                .distinct()
                .filter(location -> Site.reachable(catalog, location))
                .filter(location -> purged
                        || state.places()
                                .stagedAt(enforcer.now())
                                .flatMap(held -> held.locations().stream())
                                .noneMatch(location::overlaps))
                .limit(LOOKED_AT)
                .map(location -> stores.of(catalog.name())
                        .isEmpty(location)
                        .map(none -> none ? List.of(location) : List.<Location>of()))
                .toList();
        return EventLoop.concatenated(empty)
                .compose(free -> free.isEmpty()
                        ? succeededFuture(false)
                        : upstream.inventory().release(leftovers, free).map(true))
                .otherwise(false);
    }
}
