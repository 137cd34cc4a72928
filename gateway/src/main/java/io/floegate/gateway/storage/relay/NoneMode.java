package io.floegate.gateway.storage.relay;

import static io.vertx.core.Future.succeededFuture;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.config.CatalogConfig;
import io.floegate.gateway.operation.Route;
import io.floegate.gateway.storage.StorageMode;
import io.floegate.gateway.storage.StoreFinding;
import io.floegate.gateway.storage.StoreTrial;
import io.floegate.gateway.storage.Stores;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Clients get no storage access from the gateway, and bring credentials of their own. */
@Internal
public record NoneMode(CatalogConfig catalog) implements StorageMode {
    @Override
    public Optional<Route> accessRoute() {
        return Optional.empty();
    }

    @Override
    public Future<List<StoreFinding>> check(CheckContext context) {
        return new VendingChecks(catalog, context).whenWithheld();
    }

    @Override
    public Future<List<StoreTrial>> tryIsolation(List<CatalogConfig> catalogs, Stores stores, Instant now) {
        return succeededFuture(StoreTrial.noneTried(
                "With storage.type none the engines have their own keys, which the gateway does not know"));
    }
}
