package io.floegate.gateway.config;

import io.floegate.eventlog.model.Location;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One upstream catalog.
 *
 * @param name what clients ask for as their warehouse, and their prefix
 * @param warehouse the upstream's own, if it needs one
 * @param headers sent with every upstream request
 * @param caCertificates a PEM file to trust in place of the JVM's authorities
 * @param timeout how long the upstream may stay silent during a request
 * @param locations where its tables may live; with none, locations are not guarded
 */
public record CatalogConfig(
        String name,
        @Nullable String environment,
        Flavor flavor,
        URI uri,
        @Nullable String warehouse,
        UpstreamAuth auth,
        Map<String, Secret> headers,
        boolean readOnly,
        @Nullable Path caCertificates,
        Duration timeout,
        List<Location> locations,
        Duration syncInterval,
        StorageConfig storage) {
    public CatalogConfig {
        headers = Map.copyOf(headers);
        locations = List.copyOf(locations);
    }

    public boolean guardsLocations() {
        return !locations.isEmpty();
    }
}
