package io.floegate.gateway.proxy;

import static io.vertx.core.Future.succeededFuture;

import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.config.CatalogConfig;
import io.floegate.gateway.config.Flavor;
import io.floegate.gateway.enforce.Enforcer;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.operation.Route;
import io.floegate.gateway.operation.Step;
import io.floegate.gateway.storage.Deletions;
import io.floegate.gateway.storage.Site;
import io.floegate.gateway.storage.Stores;
import io.floegate.gateway.upstream.Inventory;
import io.vertx.core.AsyncResult;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Carries out a purge in the upstream's place, since the upstream would delete whatever the table's manifests name. */
final class Purges {
    private static final Logger LOG = LoggerFactory.getLogger(Purges.class);

    /** After this the client gets its answer, and the deleting goes on. */
    private static final Duration AWAITED = Duration.ofSeconds(10);

    private static final Supplier<Future<Void>> NOTHING = Future::succeededFuture;

    private final Stores stores;
    private final Enforcer enforcer;

    private final EmptyLeftovers emptied;

    Purges(Stores stores, Enforcer enforcer, EmptyLeftovers emptied) {
        this.emptied = emptied;
        this.stores = stores;
        this.enforcer = enforcer;
    }

    /** Finds the files of a table that is about to be dropped, and gives the work to run once it has been. */
    Future<Supplier<Future<Void>>> prepare(Exchange exchange) {
        CatalogConfig catalog = exchange.upstream().config();
        boolean purges = exchange.operation().steps().stream()
                .anyMatch(step -> step.change().updates().contains(Step.PURGE));
        if (purges && !catalog.allowPurge()) {
            throw Refusal.forbidden(
                    "The catalog '%s' does not allow purges ('allow-purge: false'): drop the table without one"
                            .formatted(catalog.name()));
        }
        if (catalog.flavor() == Flavor.S3_TABLES && exchange.operation().route() == Route.DROP_TABLE) {
            return requireWantedPurge(exchange, purges).map(NOTHING);
        }
        if (purges && catalog.flavor() == Flavor.GLUE && !catalog.storage().hasKeys()) {
            throw Refusal.badRequest(
                    "Glue deletes no files, and the gateway has no storage credentials for the catalog '%s': drop the table without a purge"
                            .formatted(catalog.name()));
        }
        if (!purges || !catalog.storage().hasKeys()) {
            return succeededFuture(NOTHING);
        }
        ObjectPath table = exchange.operation().path();
        Deletions deletions = stores.deletions(catalog.name());
        return exchange.upstream().inventory().identify(table).compose(seen -> {
            if (!seen.agreesWith(exchange.permit().state(), table)) {
                throw Inventory.keepsChanging(table);
            }
            if (seen.keepsFiles()) {
                return succeededFuture(NOTHING);
            }
            Site site = Site.of(
                    enforcer.lastKnown(), catalog, table, exchange.caller().principal(), enforcer.now());
            return deletions
                    .filesOf(site)
                    .map(files -> () -> EventLoop.within(
                                    AWAITED,
                                    deletions
                                            .delete(exchange.permit().decision(), site, files)
                                            .andThen(result -> warnOfFilesLeft(table, result))
                                            .compose(tally ->
                                                    emptied.release(exchange.upstream(), site.locations(), true)))
                            .<Void>mapEmpty()
                            .otherwiseEmpty());
        });
    }

    private static void warnOfFilesLeft(ObjectPath table, AsyncResult<Deletions.Tally> result) {
        if (result.failed() || result.result().failed() > 0) {
            LOG.warn(
                    "The purge of {} left files behind: {}",
                    table,
                    result.failed() ? result.cause().getMessage() : result.result());
        }
    }

    /** S3 Tables cannot drop a table and keep its files, so a drop that is meant to keep them is never turned into a purge. */
    private static Future<Void> requireWantedPurge(Exchange exchange, boolean purges) {
        ObjectPath table = exchange.operation().path();
        if (!purges) {
            throw Refusal.badRequest(
                    "S3 Tables deletes a table's data with the table: to drop %s, ask for a purge (purgeRequested=true)"
                            .formatted(table));
        }
        return exchange.upstream().inventory().identify(table).compose(seen -> {
            if (!seen.agreesWith(exchange.permit().state(), table)) {
                throw Inventory.keepsChanging(table);
            }
            if (seen.keepsFiles()) {
                throw Refusal.badRequest(
                        "%s has gc.enabled=false, but S3 Tables would delete its files: remove that property first"
                                .formatted(table));
            }
            return succeededFuture();
        });
    }
}
