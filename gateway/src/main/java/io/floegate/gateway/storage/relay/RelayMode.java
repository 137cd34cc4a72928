package io.floegate.gateway.storage.relay;

import static io.vertx.core.Future.succeededFuture;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Decision;
import io.floegate.gateway.config.Capability;
import io.floegate.gateway.config.CatalogConfig;
import io.floegate.gateway.enforce.Recorder;
import io.floegate.gateway.operation.Route;
import io.floegate.gateway.storage.Clearance;
import io.floegate.gateway.storage.Keys;
import io.floegate.gateway.storage.RelayedKeys;
import io.floegate.gateway.storage.Site;
import io.floegate.gateway.storage.StorageMode;
import io.floegate.gateway.storage.StoreFinding;
import io.floegate.gateway.storage.StoreTrial;
import io.floegate.gateway.storage.Stores;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Clients get the credentials that the upstream vends, where those are no wider than their rights. */
@Internal
public final class RelayMode implements StorageMode {
    private final CatalogConfig catalog;
    private final Recorder recorder;

    public RelayMode(CatalogConfig catalog, Recorder recorder) {
        this.catalog = catalog;
        this.recorder = recorder;
    }

    @Override
    public Optional<Route> accessRoute() {
        return Optional.of(Route.LOAD_CREDENTIALS);
    }

    @Override
    public boolean usesUpstreamVending() {
        return true;
    }

    /** An upstream's credentials for writing can also delete, so they go only to a caller who may do both. A staged table has no others. */
    @Override
    public Future<Optional<Keys>> vend(Clearance clearance, UpstreamVending upstream) {
        Site site = clearance.site();
        if (!clearance.isComplete()
                && (site.object() == null || !catalog.storage().readLoginGetsReadKeys())) {
            return succeededFuture(Optional.empty());
        }
        Decision decision = clearance.ruling().decision();
        return upstream.load(site, clearance.isComplete() ? Capability.COMMIT : Capability.READ)
                .map(reply -> reply.flatMap(
                                vended -> RelayedKeys.in(vended.storageCredentials(), vended.config(), site))
                        .filter(keys -> decision.until()
                                .filter(keys.expiresAt()::isAfter)
                                .isEmpty()))
                .compose(fit -> fit.map(
                                keys -> recorder.keysIssued(decision, site.locations(), keys.id(), keys.expiresAt())
                                        .map(fit))
                        .orElse(succeededFuture(fit)));
    }

    @Override
    public Future<List<StoreFinding>> check(CheckContext context) {
        return new VendingChecks(catalog, context).whenRelayed();
    }

    @Override
    public Future<List<StoreTrial>> tryIsolation(List<CatalogConfig> catalogs, Stores stores, Instant now) {
        return succeededFuture(StoreTrial.noneTried(
                "With storage.type relay the keys are the upstream's, and the configuration names no store"));
    }
}
