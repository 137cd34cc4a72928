package io.floegate.gateway.config;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.config.hooks.HookConfig;
import io.floegate.gateway.config.network.IndexConfig;
import io.floegate.gateway.config.network.TrustedProxies;
import io.floegate.gateway.config.rules.TrinoConfig;
import io.floegate.gateway.config.rules.WorkerConfig;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One node.
 *
 * @param publicUrl where clients reach it; absent when that is where it listens
 * @param key the realm key; absent when it is generated into the data directory, for the embedded broker
 * @param otherKeys those that the log has used, or is about to use
 * @param shutdownDelay for how long a node that is told to stop goes on serving, while it reports that it is unready
 * @param rootSecret for the first start; absent when it is generated
 * @param serveReadsWithoutKafka whether reads go on from the last known state while Kafka is away
 */
public record GatewayConfig(
        String realm,
        Listen listen,
        @Nullable URI publicUrl,
        @Nullable Tls tls,
        Path dataDir,
        @Nullable Secret key,
        @Nullable Secret rootSecret,
        Duration maxStaleness,
        boolean serveReadsWithoutKafka,
        Kafka kafka,
        Tokens tokens,
        Alerts alerts,
        Map<String, ProviderConfig> providers,
        Map<String, CatalogConfig> catalogs,
        Map<String, MountsConfig> mounts,
        LimitsConfig limits,
        List<Secret> otherKeys,
        Duration shutdownDelay,
        @Nullable TracingConfig tracing,
        WorkerConfig worker,
        Map<String, TrinoConfig> trino,
        List<HookConfig> notifications,
        IndexConfig index) {

    public GatewayConfig(
            String realm,
            Listen listen,
            @Nullable URI publicUrl,
            @Nullable Tls tls,
            Path dataDir,
            @Nullable Secret key,
            @Nullable Secret rootSecret,
            Duration maxStaleness,
            boolean serveReadsWithoutKafka,
            Kafka kafka,
            Tokens tokens,
            Alerts alerts,
            Map<String, ProviderConfig> providers,
            Map<String, CatalogConfig> catalogs,
            Map<String, MountsConfig> mounts,
            LimitsConfig limits,
            List<Secret> otherKeys,
            Duration shutdownDelay,
            @Nullable TracingConfig tracing,
            WorkerConfig worker,
            Map<String, TrinoConfig> trino,
            List<HookConfig> notifications) {
        this(
                realm,
                listen,
                publicUrl,
                tls,
                dataDir,
                key,
                rootSecret,
                maxStaleness,
                serveReadsWithoutKafka,
                kafka,
                tokens,
                alerts,
                providers,
                catalogs,
                mounts,
                limits,
                otherKeys,
                shutdownDelay,
                tracing,
                worker,
                trino,
                notifications,
                IndexConfig.DEFAULT);
    }

    public GatewayConfig(
            String realm,
            Listen listen,
            @Nullable URI publicUrl,
            @Nullable Tls tls,
            Path dataDir,
            @Nullable Secret key,
            @Nullable Secret rootSecret,
            Duration maxStaleness,
            boolean serveReadsWithoutKafka,
            Kafka kafka,
            Tokens tokens,
            Alerts alerts,
            Map<String, ProviderConfig> providers,
            Map<String, CatalogConfig> catalogs,
            Map<String, MountsConfig> mounts,
            LimitsConfig limits,
            List<Secret> otherKeys,
            Duration shutdownDelay,
            @Nullable TracingConfig tracing) {
        this(
                realm,
                listen,
                publicUrl,
                tls,
                dataDir,
                key,
                rootSecret,
                maxStaleness,
                serveReadsWithoutKafka,
                kafka,
                tokens,
                alerts,
                providers,
                catalogs,
                mounts,
                limits,
                otherKeys,
                shutdownDelay,
                tracing,
                WorkerConfig.DEFAULT,
                Map.of(),
                List.of());
    }

    public GatewayConfig {
        otherKeys = List.copyOf(otherKeys);
        providers = Map.copyOf(providers);
        catalogs = Map.copyOf(catalogs);
        mounts = Map.copyOf(mounts);
        trino = Map.copyOf(trino);
        notifications = List.copyOf(notifications);
    }

    public GatewayConfig withCatalogs(Map<String, CatalogConfig> others) {
        return withCatalogs(others, mounts);
    }

    @Internal
    public GatewayConfig withCatalogs(Map<String, CatalogConfig> others, Map<String, MountsConfig> otherMounts) {
        return new GatewayConfig(
                realm,
                listen,
                publicUrl,
                tls,
                dataDir,
                key,
                rootSecret,
                maxStaleness,
                serveReadsWithoutKafka,
                kafka,
                tokens,
                alerts,
                providers,
                others,
                otherMounts,
                limits,
                otherKeys,
                shutdownDelay,
                tracing,
                worker,
                trino,
                notifications,
                index);
    }

    /** @param port 0 for a free one */
    public record Listen(String host, int port, TrustedProxies proxies) {
        public Listen(String host, int port) {
            this(host, port, TrustedProxies.NONE);
        }
    }

    /** PEM files. */
    public record Tls(Path certificate, Path privateKey) {}

    /**
     * @param bootstrapServers absent for the embedded broker
     * @param embeddedPort 0 for a free one
     * @param replicas of each new topic; 0 if it is not set
     */
    public record Kafka(
            @Nullable String bootstrapServers, int embeddedPort, Map<String, Secret> properties, int replicas) {
        public Kafka {
            properties = Map.copyOf(properties);
        }

        public Kafka(@Nullable String bootstrapServers, int embeddedPort, Map<String, Secret> properties) {
            this(bootstrapServers, embeddedPort, properties, 0);
        }
    }

    /**
     * @param secretLifetime of each secret that the gateway stores from now on, but for root's; absent for no end
     * @param secretOverlap how long the previous secret works after a rotation; absent for until the next one
     */
    public record Tokens(
            Duration lifetime,
            Duration maxJobLifetime,
            @Nullable Duration secretLifetime,
            @Nullable Duration secretOverlap) {
        @Internal
        public static final Duration LONGEST_LIFETIME = Duration.ofDays(30);

        public Tokens(Duration lifetime, Duration maxJobLifetime) {
            this(lifetime, maxJobLifetime, null, null);
        }
    }

    /** @param ddlPerMinute of one principal in one catalog, as {@code denialsPerMinute} is */
    public record Alerts(@Nullable Secret webhook, int ddlPerMinute, int denialsPerMinute) {}
}
