package io.floegate.gateway.doctor;

import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.Location;
import io.floegate.gateway.config.Capability;
import io.floegate.gateway.config.CatalogConfig;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Outage;
import io.floegate.gateway.storage.Site;
import io.floegate.gateway.storage.StorageMode;
import io.floegate.gateway.upstream.MetadataReply;
import io.floegate.gateway.upstream.Upstream;
import io.floegate.gateway.upstream.inventory.StandInUuid;
import io.floegate.projections.state.AccessState;
import io.floegate.projections.state.Binding;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Runs the checks of a catalog's storage mode, and gives it a table to try. Owned by one event loop. */
record StorageChecks(Upstream upstream, AccessState state) {
    Future<List<Finding>> run(StorageMode mode, Instant now) {
        String catalog = upstream.config().name();
        var context = new StorageMode.CheckContext(
                now,
                () -> EventLoop.offload(this::sample),
                state.places().synced().contains(catalog),
                this::load);
        return mode.check(context)
                .map(found -> found.stream()
                        .map(finding -> Finding.of(catalog, finding))
                        .toList());
    }

    /** A table to whose files the gateway would give access. The same one each time, so that two runs can be compared. */
    private Optional<Site> sample() {
        return state.bindings().attached().values().stream()
                .filter(binding -> binding.path().kind() == Kind.TABLE
                        && binding.path().catalog().equals(upstream.config().name())
                        && !StandInUuid.isGeneric(binding.uuid()))
                .filter(this::isReachable)
                .min(Comparator.comparing(binding -> binding.path().toString()))
                .map(binding ->
                        new Site(binding.path(), binding.id(), state.places().of(binding.id())));
    }

    private boolean isReachable(Binding table) {
        CatalogConfig catalog = upstream.config();
        List<Location> locations = state.places().of(table.id());
        return !catalog.guardsLocations() || (!locations.isEmpty() && Site.reachable(catalog, locations.get(0)));
    }

    private Future<Optional<StorageMode.Vended>> load(Site site, Capability login) {
        return EventLoop.attempt(() -> upstream.loadWithKeys(null, site.table(), login))
                .compose(reply -> {
                    if (!reply.succeeded()) {
                        throw Outage.unavailable(
                                "The upstream answered %d when the %s login asked for the storage keys of %s"
                                        .formatted(reply.status(), login.label(), site.table()),
                                null);
                    }
                    return EventLoop.process(reply.body(), () -> MetadataReply.scan(reply.body()));
                })
                .map(reply -> Optional.of(new StorageMode.Vended(reply.storageCredentials(), reply.config())));
    }
}
