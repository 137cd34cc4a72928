package io.floegate.gateway.doctor;

import io.floegate.gateway.api.DoctorEndpoints.IsolationReport;
import io.floegate.gateway.api.DoctorEndpoints.TriedCatalog;
import io.floegate.gateway.config.CatalogConfig;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.operation.Route;
import io.floegate.gateway.storage.StorageMode;
import io.floegate.gateway.storage.Stores;
import io.floegate.gateway.upstream.Upstream;
import io.floegate.gateway.upstream.Upstreams;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The trials of isolation that need the node's addresses and keys, which it shows to nobody. Owned by one event loop. */
final class NodeTrials {
    private NodeTrials() {}

    /** With the node's catalogs, on which the command then makes its own trials, as a client. */
    static Future<IsolationReport> run(Upstreams upstreams, Stores stores, Instant now) {
        List<CatalogConfig> catalogs =
                upstreams.all().stream().map(Upstream::config).toList();
        var trials = new ArrayList<Future<List<Trial>>>();
        var described = new ArrayList<TriedCatalog>();
        for (Upstream upstream : upstreams.all()) {
            CatalogConfig catalog = upstream.config();
            StorageMode storage = stores.modeOf(catalog);
            described.add(new TriedCatalog(
                    catalog.name(),
                    catalog.environment(),
                    catalog.readOnly(),
                    storage.accessRoute().equals(Optional.of(Route.SIGN_REQUEST))));
            trials.add(storage.tryIsolation(catalogs, stores, now)
                    .map(tried -> tried.stream()
                            .map(trial -> Trial.of(catalog.name(), trial))
                            .toList()));
            trials.add(BypassTrial.run(upstream).map(List::of));
        }
        return EventLoop.concatenated(trials)
                .map(all -> new IsolationReport(
                        described, all.stream().map(Trial::view).toList()));
    }
}
