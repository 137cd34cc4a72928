package io.floegate.gateway.config;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Location;
import io.floegate.gateway.config.yaml.Section;
import io.floegate.gateway.config.yaml.Values;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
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
        @Nullable Product product) {
    public static final Duration MAX_KEY_LIFETIME = Duration.ofHours(12);

    /** Stores other than AWS want an ARN too, and ignore it. */
    private static final String ANY_ROLE = "arn:aws:iam::000000000000:role/floegate";

    private static final Duration KEY_LIFETIME = Duration.ofMinutes(15);

    public static final StorageConfig NONE = withoutKeys(Type.NONE, false);

    public enum Type {
        NONE,
        STS,
        SIGN,
        RELAY
    }

    /** Which store it is, and so what a signature has to guard against. */
    public enum Product {
        AWS,
        MINIO,
        SEAWEEDFS,
        OTHER
    }

    public record OwnKeys(String accessKeyId, Secret secretAccessKey) {}

    /** How long access that was given out can go on: the keys' life, what S3 allows a signature, or what upstreams give by default. */
    public Duration accessLasts() {
        return switch (type) {
            case NONE -> Duration.ZERO;
            case STS -> keyLifetime;
            case SIGN -> Duration.ofMinutes(15);
            case RELAY -> Duration.ofHours(1);
        };
    }

    /** Whether clients get storage access from the gateway, so that a location opens the files in it. */
    public boolean givesAccess() {
        return type != Type.NONE;
    }

    /** Whether the gateway itself can reach the store. */
    public boolean hasKeys() {
        return type == Type.STS || type == Type.SIGN;
    }

    @Internal
    public static StorageConfig read(Section storage, List<Location> locations, Flavor flavor, UpstreamAuth auth) {
        Type type = storage.isEmpty() ? Type.NONE : storage.required("type", Values.oneOf(Type.class));
        if (type == Type.NONE) {
            return NONE;
        }
        if (locations.isEmpty() || (type != Type.RELAY && !locations.stream().allMatch(Location::onS3))) {
            throw storage.error(
                    "type",
                    "needs the catalog's 'locations', to know where its tables may live; for sts and sign they begin with s3://");
        }
        return type == Type.RELAY ? relay(storage, flavor, auth) : withKeys(storage, type);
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

    private static StorageConfig relay(Section storage, Flavor flavor, UpstreamAuth auth) {
        boolean readKeys =
                storage.optional("read-login-gets-read-keys", Values::flag).orElse(false);
        boolean ownReadLogin = auth instanceof UpstreamAuth.SignedJwt
                || (auth instanceof UpstreamAuth.OAuth2 oauth
                        && Stream.of(Capability.COMMIT, Capability.DDL)
                                .noneMatch(other -> oauth.clientFor(other).equals(oauth.clientFor(Capability.READ))));
        if (readKeys && (!ownReadLogin || flavor == Flavor.GRAVITINO)) {
            throw storage.error(
                    "read-login-gets-read-keys",
                    "needs a login of its own under auth.read, and an upstream other than Gravitino, which always gives write keys");
        }
        return withoutKeys(Type.RELAY, readKeys);
    }

    private static StorageConfig withKeys(Section storage, Type type) {
        URI endpoint = storage.optional("endpoint", Values::baseUrl).orElse(null);
        Optional<String> keyId = storage.optional("access-key-id", Values::text);
        // The keys of the surroundings are AWS's, and must not be shown to another store.
        OwnKeys keys = keyId.isPresent()
                        || endpoint != null
                        || storage.optional("secret-access-key", Values::secret).isPresent()
                ? new OwnKeys(
                        storage.required("access-key-id", Values::text),
                        storage.required("secret-access-key", Values::secret))
                : null;
        return new StorageConfig(
                type,
                endpoint,
                storage.optional("sts-endpoint", Values::baseUrl).orElse(endpoint),
                storage.optional("region", Values::name).orElse("us-east-1"),
                storage.optional("path-style", Values::flag).orElse(endpoint != null),
                storage.optional("key-lifetime", Values.durationBetween("2s", "12h"))
                        .orElse(KEY_LIFETIME),
                type == Type.STS && endpoint == null
                        ? storage.required("role-arn", Values::text)
                        : storage.optional("role-arn", Values::text).orElse(ANY_ROLE),
                storage.optional("external-id", Values::text).orElse(null),
                keys,
                false,
                storage.optional("product", Values.oneOf(Product.class)).orElse(endpoint == null ? Product.AWS : null));
    }

    private static StorageConfig withoutKeys(Type type, boolean readKeys) {
        return new StorageConfig(type, null, null, "", false, KEY_LIFETIME, ANY_ROLE, null, null, readKeys, null);
    }
}
