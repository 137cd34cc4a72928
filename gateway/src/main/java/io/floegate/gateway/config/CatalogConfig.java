package io.floegate.gateway.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.CatalogSettings;
import io.floegate.eventlog.model.Location;
import io.floegate.eventlog.model.Manifest;
import io.floegate.eventlog.model.Shadow;
import io.floegate.eventlog.seal.Digests;
import io.floegate.gateway.config.rules.CopiesConfig;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One upstream catalog.
 *
 * @param name what clients ask for as their warehouse, and their prefix
 * @param warehouse the upstream's own, if it needs one
 * @param branch of a Nessie catalog; without it, the one that Nessie names when it is first asked
 * @param headers sent with every upstream request
 * @param caCertificates a PEM file to trust in place of the JVM's authorities
 * @param caDigest of that file, so that a change of it is a change of the catalog
 * @param timeout how long the upstream may stay silent during a request
 * @param locations where its tables may live; with none, locations are not guarded
 * @param creatorsOwn whether whoever creates a namespace, table or view is its first owner
 */
public record CatalogConfig(
        String name,
        @Nullable String environment,
        Flavor flavor,
        URI uri,
        @Nullable String warehouse,
        @Nullable String branch,
        UpstreamAuth auth,
        Map<String, Secret> headers,
        boolean readOnly,
        @Nullable Path caCertificates,
        Duration timeout,
        List<Location> locations,
        Duration syncInterval,
        StorageConfig storage,
        Isolation isolation,
        @Nullable Shadow shadow,
        boolean allowPurge,
        LineageConfig lineage,
        @Nullable CopiesConfig copies,
        @Internal @Nullable String caDigest,
        boolean creatorsOwn) {
    public CatalogConfig {
        headers = Map.copyOf(headers);
        locations = List.copyOf(locations);
    }

    /** A catalog that allows purges, and has no aliases and no filtered copies. */
    public CatalogConfig(
            String name,
            @Nullable String environment,
            Flavor flavor,
            URI uri,
            @Nullable String warehouse,
            @Nullable String branch,
            UpstreamAuth auth,
            Map<String, Secret> headers,
            boolean readOnly,
            @Nullable Path caCertificates,
            Duration timeout,
            List<Location> locations,
            Duration syncInterval,
            StorageConfig storage,
            Isolation isolation,
            @Nullable Shadow shadow) {
        this(
                name,
                environment,
                flavor,
                uri,
                warehouse,
                branch,
                auth,
                headers,
                readOnly,
                caCertificates,
                timeout,
                locations,
                syncInterval,
                storage,
                isolation,
                shadow,
                true,
                LineageConfig.DEFAULT,
                null,
                null,
                false);
    }

    public boolean guardsLocations() {
        return !locations.isEmpty();
    }

    /**
     * Whether {@code creators-own} is set to no effect. An owner gets a table's files, and without the location guard those could be
     * anybody's. S3 Tables needs none, since it gives each table a bucket.
     */
    @Internal
    public boolean withholdsOwners() {
        return creatorsOwn && !guardsLocations() && flavor != Flavor.S3_TABLES;
    }

    public CatalogSettings settings() {
        return new CatalogSettings(
                environment,
                readOnly,
                isolation.strict(),
                isolation.readAcross(),
                isolation.requiresHeader(),
                shadow,
                locations,
                copies == null || locations.isEmpty() ? null : copies.location());
    }

    /** Copies need a store whose access the gateway can confine to a directory. */
    @Internal
    public boolean makesCopies() {
        return copies != null && (storage.hasKeys() || copies.onLocalDisk());
    }

    @Internal
    public CatalogConfig with(CopiesConfig other) {
        return new CatalogConfig(
                name,
                environment,
                flavor,
                uri,
                warehouse,
                branch,
                auth,
                headers,
                readOnly,
                caCertificates,
                timeout,
                locations,
                syncInterval,
                storage,
                isolation,
                shadow,
                allowPurge,
                lineage,
                other,
                caDigest,
                creatorsOwn);
    }

    /** The address is hashed, since the log and its readers need not know it. */
    public Manifest manifest() {
        int port = uri.getPort() >= 0 ? uri.getPort() : "https".equals(uri.getScheme()) ? 443 : 80;
        String address = "%s:%d%s"
                .formatted(
                        uri.getHost().toLowerCase(Locale.ROOT),
                        port,
                        uri.normalize().getRawPath().replaceFirst("/+$", ""));
        return new Manifest(Digests.of(address.getBytes(UTF_8)).substring(0, 16), warehouse, environment, branch);
    }

    /** A Nessie catalog that names no branch stays on the one that the log has pinned. */
    public Manifest manifestGiven(@Nullable Manifest pinned) {
        return flavor == Flavor.NESSIE && branch == null && pinned != null
                ? manifest().onBranch(pinned.branch())
                : manifest();
    }
}
