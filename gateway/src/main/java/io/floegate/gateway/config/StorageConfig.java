package io.floegate.gateway.config;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Location;
import io.floegate.gateway.config.storage.StoreSettings;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * How a catalog's clients reach its files.
 *
 * @param endpoint absent for AWS's own
 * @param ownKeys absent to use those of the gateway's surroundings, such as an instance role
 * @param readLoginGetsReadKeys for {@code relay}: whether the upstream gives the reading login keys that can only read
 * @param product absent to go by the name that the store gives itself
 */
public record StorageConfig(
        Type type,
        @Nullable URI endpoint,
        @Nullable URI stsEndpoint,
        String region,
        boolean pathStyle,
        Duration keyLifetime,
        String roleArn,
        @Nullable String externalId,
        @Nullable OwnKeys ownKeys,
        boolean readLoginGetsReadKeys,
        @Nullable Product product,
        @Internal StoreSettings store) {
    public static final Duration MAX_KEY_LIFETIME = Duration.ofHours(12);

    /** MinIO wants an ARN too, and ignores it. */
    @Internal
    public static final String ANY_ROLE = "arn:aws:iam::000000000000:role/floegate";

    @Internal
    public static final Duration KEY_LIFETIME = Duration.ofMinutes(15);

    public static final StorageConfig NONE = withoutKeys(Type.NONE, false);

    public enum Type {
        NONE,
        STS,
        SIGN,
        RELAY,
        ADLS,
        GCS;

        /** Whether storage of this type can give access there. */
        @Internal
        public boolean reaches(Location location) {
            return switch (this) {
                case NONE, RELAY -> true;
                case STS, SIGN -> location.onS3();
                case ADLS -> location.text().matches("abfss://[a-z0-9-]+@[a-z0-9]+\\.dfs\\.[a-z0-9.-]+(/.*)?");
                case GCS -> location.text().matches("gs://[\\w.-]+(/.*)?");
            };
        }
    }

    /** Which store it is, and so what a signature has to guard against. */
    public enum Product {
        AWS,
        MINIO,
        SEAWEEDFS,
        OTHER,
        CEPH
    }

    public record OwnKeys(String accessKeyId, Secret secretAccessKey) {}

    public StorageConfig(
            Type type,
            @Nullable URI endpoint,
            @Nullable URI stsEndpoint,
            String region,
            boolean pathStyle,
            Duration keyLifetime,
            String roleArn,
            @Nullable String externalId,
            @Nullable OwnKeys ownKeys,
            boolean readLoginGetsReadKeys,
            @Nullable Product product) {
        this(
                type,
                endpoint,
                stsEndpoint,
                region,
                pathStyle,
                keyLifetime,
                roleArn,
                externalId,
                ownKeys,
                readLoginGetsReadKeys,
                product,
                StoreSettings.PLAIN_S3);
    }

    /** How long access that was given out can go on: the keys' life, what S3 allows a signature, or what upstreams give by default. */
    public Duration accessLasts() {
        return switch (type) {
            case NONE -> Duration.ZERO;
            case STS, ADLS, GCS -> keyLifetime;
            case SIGN -> Duration.ofMinutes(15);
            case RELAY -> Duration.ofHours(1);
        };
    }

    /** Whether clients get storage access from the gateway, so that a location opens the files in it. */
    public boolean givesAccess() {
        return type != Type.NONE;
    }

    /** Whether clients get credentials for a table, and not just signatures. */
    @Internal
    public boolean vendsCredentials() {
        return type != Type.NONE && type != Type.SIGN;
    }

    /** Whether the gateway itself can reach the store. */
    public boolean hasKeys() {
        return type != Type.NONE && type != Type.RELAY;
    }

    @Internal
    public StoreSettings.S3 s3() {
        return store instanceof StoreSettings.S3 s3 ? s3 : StoreSettings.PLAIN_S3;
    }

    @Internal
    public static List<Location> locations(String commaSeparated) {
        return Stream.of(commaSeparated.split(",", -1))
                .map(text -> Location.parse(text.strip())
                        .filter(Location::literal)
                        .orElseThrow(() -> new IllegalArgumentException(
                                "must be locations such as s3://lake/prod/, without wildcards, '..' or '//'")))
                .toList();
    }

    @Internal
    public static StorageConfig inCloud(
            Type type, @Nullable URI endpoint, @Nullable URI stsEndpoint, Duration keyLifetime, StoreSettings store) {
        return new StorageConfig(
                type, endpoint, stsEndpoint, "", false, keyLifetime, ANY_ROLE, null, null, false, null, store);
    }

    @Internal
    public static StorageConfig withoutKeys(Type type, boolean readKeys) {
        return new StorageConfig(type, null, null, "", false, KEY_LIFETIME, ANY_ROLE, null, null, readKeys, null);
    }
}
