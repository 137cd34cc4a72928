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
import io.floegate.projections.state.Leftovers;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Ends the guard on {@link Leftover leftover files} where the store shows that none are left. */
final class EmptyLeftovers {
    /** Each costs a call to the store. */
    private static final int LOOKED_AT = 16;

    private static final int SWEPT = 4096;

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
        Leftovers all = enforcer.lastKnown().places().leftovers();
        return releaseAmong(
                upstream,
                own(upstream, locations.stream().flatMap(all::overlapping).distinct())
                        .limit(LOOKED_AT)
                        .toList(),
                purged);
    }

    /** After a sync, so that the state does not keep every table whose files a client has deleted. Each turn takes a random part. */
    Future<?> sweep(Upstream upstream) {
        List<Leftover> all = own(upstream, enforcer.lastKnown().places().leftovers().byTable().values().stream())
                .collect(Collectors.toCollection(ArrayList::new));
        Collections.shuffle(all);
        Future<?> done = succeededFuture();
        for (int from = 0; from < Math.min(all.size(), SWEPT); from += LOOKED_AT) {
            List<Leftover> some = all.subList(from, Math.min(from + LOOKED_AT, all.size()));
            done = done.compose(before -> releaseAmong(upstream, some, false));
        }
        return done;
    }

    private static Stream<Leftover> own(Upstream upstream, Stream<Leftover> leftovers) {
        CatalogConfig catalog = upstream.config();
        return leftovers.filter(leftover -> catalog.storage().hasKeys()
                && leftover.path().catalog().equals(catalog.name())
                && !leftover.locations().isEmpty()
                && !leftover.isOfUnreadTable());
    }

    private Future<Boolean> releaseAmong(Upstream upstream, List<Leftover> leftovers, boolean purged) {
        CatalogConfig catalog = upstream.config();
        AccessState state = enforcer.lastKnown();
        List<Future<List<Location>>> empty = leftovers.stream()
                .flatMap(leftover -> leftover.locations().stream())
                .distinct()
                .filter(location -> Site.reachable(catalog, location))
                .filter(location -> purged
                        || state.places()
                                .stagedAt(enforcer.now())
                                .flatMap(held -> held.locations().stream())
                                .noneMatch(location::overlaps))
                .limit(4 * LOOKED_AT)
                .map(location -> stores.files(catalog.name())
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
