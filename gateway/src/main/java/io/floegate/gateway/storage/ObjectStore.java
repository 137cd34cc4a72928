package io.floegate.gateway.storage;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Location;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.config.CatalogConfig;
import io.floegate.gateway.config.StorageConfig;
import io.floegate.gateway.http.Causes;
import io.floegate.gateway.http.Outage;
import io.vertx.core.Future;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.SdkHttpResponse;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.LegacyMd5Plugin;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.model.ObjectIdentifier;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.model.Credentials;
import software.amazon.awssdk.services.sts.model.StsException;

/** One catalog's S3 store and its STS, under the gateway's own keys. Calls run on threads of its own, so a store that hangs holds up nothing else. Thread-safe. */
public final class ObjectStore implements FileStore, AutoCloseable {
    private static final Duration TIMEOUT = Duration.ofSeconds(20);
    private static final Duration SHORTEST_SESSION = Duration.ofMinutes(15);

    /** What STS gives to keys that are themselves a role's, and what a role allows unless it is set otherwise. */
    private static final Duration USUAL_LONGEST_SESSION = Duration.ofHours(1);

    private static final Duration LONGER_TRIED_EVERY = Duration.ofMinutes(10);

    private final CatalogConfig catalog;
    private final StorageConfig config;
    private final AwsCredentialsProvider own;
    private final StsClient sts;
    private final S3Client s3;
    private final StoreThreads threads;

    private volatile StorageConfig.@Nullable Product product;
    private volatile Instant longerRefusedAt = Instant.EPOCH;

    public ObjectStore(CatalogConfig catalog) {
        this.product = catalog.storage().product();
        this.catalog = catalog;
        this.threads = new StoreThreads(catalog.name());
        this.config = catalog.storage();
        StorageConfig.OwnKeys keys = config.ownKeys();
        this.own = keys == null
                ? DefaultCredentialsProvider.builder().build()
                : StaticCredentialsProvider.create(AwsBasicCredentials.create(
                        keys.accessKeyId(), keys.secretAccessKey().reveal()));
        boolean fips = config.stsEndpoint() == null
                && String.valueOf(config.endpoint()).contains("s3-fips.");
        this.sts = configured(
                        fips ? StsClient.builder().fipsEnabled(true) : StsClient.builder(), config.stsEndpoint(), own)
                .build();
        this.s3 = clientWith(own);
    }

    public CatalogConfig catalog() {
        return catalog;
    }

    /** Runs blocking work on the store. Its failure is a 503 that names the store, and never quotes it, since its errors quote keys. */
    public <T> Future<T> call(String service, Function<S3Client, T> work) {
        return threads.call(() -> work.apply(s3))
                .recover(failure -> failedFuture(failure instanceof SdkException ? outage(service, failure) : failure));
    }

    /** As {@link #call}, on the caller's own thread. */
    @Internal
    public <T> T blocking(Function<S3Client, T> work) {
        try {
            return work.apply(s3);
        } catch (SdkException e) {
            throw outage("The store", e);
        }
    }

    private Outage outage(String service, Throwable failure) {
        return Outage.unavailable(
                "%s of the catalog '%s' %s".formatted(service, catalog.name(), describe(failure)), null);
    }

    Future<StorageConfig.Product> product() {
        StorageConfig.Product known = product;
        if (known != null) {
            return succeededFuture(known);
        }
        Location root = catalog.locations().get(0);
        return call(
                        "The store",
                        client -> client.listObjectsV2(request -> request.bucket(root.bucket())
                                        .prefix(root.key().isEmpty() ? "" : root.key() + "/")
                                        .maxKeys(1))
                                .sdkHttpResponse())
                .map(ObjectStore::productOf)
                .andThen(found -> product = found.result());
    }

    /** The gateway's own keys, which may have to be fetched. */
    public Future<AwsCredentials> ownKeys() {
        return config.ownKeys() != null
                ? succeededFuture(own.resolveCredentials())
                : call("The source of keys", unused -> own.resolveCredentials());
    }

    /** Keys for just these locations. If the policy is refused, there is no second try with a shorter, wider one. */
    public Future<AwsSessionCredentials> assumeRole(
            String user, List<Location> locations, Set<Privilege> privileges, Instant now, Instant deadline) {
        var request = new KeyRequest(user, locations, privileges, now, deadline);
        int length = SessionPolicy.of(config, request).length();
        if (length > SessionPolicy.MAX_LENGTH) {
            return failedFuture(Outage.unavailable(
                    "STS of the catalog '%s' takes a policy of %d characters, and this table's locations need %d: shorten them"
                            .formatted(catalog.name(), SessionPolicy.MAX_LENGTH, length),
                    null));
        }
        return call("STS", unused -> {
            Instant usual = now.plus(USUAL_LONGEST_SESSION).truncatedTo(ChronoUnit.SECONDS);
            if (!deadline.isAfter(usual)) {
                return session(request);
            }
            var shorter = new KeyRequest(user, locations, privileges, now, usual);
            if (longerRefusedAt.plus(LONGER_TRIED_EVERY).isAfter(now)) {
                return session(shorter);
            }
            try {
                return session(request);
            } catch (StsException refusal) {
                if (refusal.statusCode() != 400 || refusal.isThrottlingException()) {
                    throw refusal;
                }
                AwsSessionCredentials keys = session(shorter);
                longerRefusedAt = now;
                return keys;
            }
        });
    }

    Future<Keys> keysFor(KeyRequest request) {
        return assumeRole(request.user(), request.locations(), request.privileges(), request.now(), request.deadline())
                .map(session -> {
                    Instant end = session.expirationTime().orElseThrow();
                    return new Keys(
                            Map.of(
                                    request.locations().get(0).text(),
                                    Map.of(
                                            "s3.access-key-id", session.accessKeyId(),
                                            "s3.secret-access-key", session.secretAccessKey(),
                                            "s3.session-token", session.sessionToken(),
                                            "s3.session-token-expires-at-ms", Long.toString(end.toEpochMilli()))),
                            session.accessKeyId(),
                            end);
                });
    }

    /** Blocks. */
    private AwsSessionCredentials session(KeyRequest request) {
        // Ceph takes no plus.
        String name = "floegate-" + request.user().replaceAll("[^\\w=,.@-]", "-");
        Credentials keys = sts.assumeRole(asked -> asked.roleArn(config.roleArn())
                        .externalId(config.externalId())
                        .policy(SessionPolicy.of(config, request))
                        .roleSessionName(name.substring(0, Math.min(name.length(), 64)))
                        .durationSeconds((int) Math.max(
                                Duration.between(request.now().truncatedTo(ChronoUnit.SECONDS), request.deadline())
                                        .toSeconds(),
                                SHORTEST_SESSION.toSeconds())))
                .credentials();
        return AwsSessionCredentials.builder()
                .accessKeyId(keys.accessKeyId())
                .secretAccessKey(keys.secretAccessKey())
                .sessionToken(keys.sessionToken())
                .expirationTime(request.deadline())
                .build();
    }

    @Override
    public Future<List<Location>> list(Location location, int limit) {
        return call(
                "The store",
                client -> client
                        .listObjectsV2Paginator(
                                request -> request.bucket(location.bucket()).prefix(location.key() + "/"))
                        .contents()
                        .stream()
                        .map(file -> "s3://" + location.bucket() + "/" + file.key())
                        .flatMap(text -> Location.parse(text)
                                .filter(parsed -> parsed.text().equals(text))
                                .stream())
                        .limit(limit)
                        .toList());
    }

    @Override
    public Future<Boolean> isEmpty(Location location) {
        return call("The store", client -> {
            var page = client.listObjectsV2(request -> request.bucket(location.bucket())
                    .prefix(location.key() + "/")
                    .maxKeys(1));
            // The SDK reads any other page as a list without entries.
            return location.bucket().equals(page.name())
                    && page.contents().isEmpty()
                    && !Boolean.TRUE.equals(page.isTruncated());
        });
    }

    @Override
    public Future<Void> reach(Location location) {
        String prefix = location.key().isEmpty() ? "" : location.key() + "/";
        return call(
                        "The store",
                        client -> client.listObjectsV2(request ->
                                request.bucket(location.bucket()).prefix(prefix).maxKeys(1)))
                .mapEmpty();
    }

    @Override
    public Future<Integer> delete(List<Location> files) {
        List<ObjectIdentifier> keys = files.stream()
                .map(file -> ObjectIdentifier.builder().key(file.key()).build())
                .toList();
        return call(
                "The store",
                client -> client.deleteObjects(
                                request -> request.bucket(files.get(0).bucket())
                                        .delete(all -> all.objects(keys).quiet(true)))
                        .errors()
                        .size());
    }

    /** A client for other keys; the caller closes it. */
    public S3Client clientWith(AwsCredentialsProvider keys) {
        // Stores other than AWS know only the older checksum.
        return configured(S3Client.builder(), config.endpoint(), keys)
                .forcePathStyle(config.pathStyle())
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .addPlugin(LegacyMd5Plugin.create())
                .build();
    }

    @Override
    public void close() {
        threads.close();
        sts.close();
        s3.close();
    }

    private <B extends AwsClientBuilder<B, ?> & AwsSyncClientBuilder<B, ?>> B configured(
            B builder, @Nullable URI endpoint, AwsCredentialsProvider keys) {
        B common = builder.region(Region.of(config.region()))
                .credentialsProvider(keys)
                .httpClientBuilder(UrlConnectionHttpClient.builder())
                .overrideConfiguration(more ->
                        more.apiCallTimeout(TIMEOUT).addExecutionInterceptor(new ServerSideEncryption(config.s3())));
        return endpoint == null ? common : common.endpointOverride(endpoint);
    }

    /** Ceph before version 18 sends no name, and is known by the form of its request ids. */
    private static StorageConfig.Product productOf(SdkHttpResponse reply) {
        String server = reply.firstMatchingHeader("Server").orElse("").toUpperCase(Locale.ROOT);
        boolean ceph = reply.firstMatchingHeader("x-amz-request-id")
                .orElse("")
                .matches("tx\\p{XDigit}{21}-\\p{XDigit}{10}-.+");
        return Stream.of(StorageConfig.Product.MINIO, StorageConfig.Product.SEAWEEDFS, StorageConfig.Product.CEPH)
                .filter(one -> server.startsWith(one.name()))
                .findFirst()
                .orElse(ceph ? StorageConfig.Product.CEPH : StorageConfig.Product.OTHER);
    }

    private static String describe(Throwable failure) {
        return failure instanceof AwsServiceException refusal
                ? "answered %d (%s)"
                        .formatted(
                                refusal.statusCode(), refusal.awsErrorDetails().errorCode())
                : "cannot be reached (%s)".formatted(Causes.of(failure));
    }
}
