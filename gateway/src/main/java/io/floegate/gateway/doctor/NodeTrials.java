package io.floegate.gateway.doctor;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.gateway.config.CatalogConfig;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Json;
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
    static Future<ObjectNode> run(Upstreams upstreams, Stores stores, Instant now) {
        List<CatalogConfig> catalogs =
                upstreams.all().stream().map(Upstream::config).toList();
        var trials = new ArrayList<Future<List<Trial>>>();
        ObjectNode reply = Json.object();
        ArrayNode described = reply.putArray("catalogs");
        for (Upstream upstream : upstreams.all()) {
            CatalogConfig catalog = upstream.config();
            StorageMode storage = stores.modeOf(catalog);
            described
                    .addObject()
                    .put("name", catalog.name())
                    .put("environment", catalog.environment())
                    .put("readOnly", catalog.readOnly())
                    .put("signs", storage.accessRoute().equals(Optional.of(Route.SIGN_REQUEST)));
            trials.add(storage.tryIsolation(catalogs, stores, now)
                    .map(tried -> tried.stream()
                            .map(trial -> Trial.of(catalog.name(), trial))
                            .toList()));
            trials.add(BypassTrial.run(upstream).map(List::of));
        }
        return EventLoop.concatenated(trials).map(all -> reply.set("trials", Json.tree(all)));
    }
}
