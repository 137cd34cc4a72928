package io.floegate.gateway.config;

import static java.util.Objects.requireNonNull;

import io.floegate.gateway.config.GatewayConfig.Kafka;
import io.floegate.gateway.config.GatewayConfig.Listen;
import io.floegate.gateway.config.GatewayConfig.Tls;
import io.floegate.gateway.config.GatewayConfig.Tokens;
import io.floegate.gateway.config.catalog.CatalogSection;
import io.floegate.gateway.config.hooks.HookConfig;
import io.floegate.gateway.config.hooks.NoticeKind;
import io.floegate.gateway.config.network.IndexConfig;
import io.floegate.gateway.config.network.TrustedProxies;
import io.floegate.gateway.config.rules.AuditTableConfig;
import io.floegate.gateway.config.rules.CopiesConfig;
import io.floegate.gateway.config.rules.TrinoConfig;
import io.floegate.gateway.config.rules.WorkerConfig;
import io.floegate.gateway.config.yaml.References;
import io.floegate.gateway.config.yaml.Section;
import io.floegate.gateway.config.yaml.Source;
import io.floegate.gateway.config.yaml.Values;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.Yaml;

/** Reads a node's configuration. Each key appears once, here or in the reader of its section, with its default. */
public final class ConfigFile {
    private static final int MAX_BYTES = 1 << 20;

    private ConfigFile() {}

    /** @throws ConfigException with the file, the line and the fix */
    public static GatewayConfig load(Path file, Map<String, String> env) {
        var source = new Source(file.toString(), new References(env));
        return read(source, source.textOf(file, MAX_BYTES));
    }

    /** For settings that come from flags: nested maps with the keys of the file, and strings as values. */
    public static GatewayConfig of(Map<String, ?> settings, Map<String, String> env) {
        return read(new Source(null, new References(env)), new Yaml().dump(settings));
    }

    private static GatewayConfig read(Source source, String yaml) {
        Secret rootSecret = Optional.ofNullable(
                        requireNonNull(source.references()).env().get("FLOEGATE_ROOT_SECRET"))
                .filter(secret -> !secret.isEmpty())
                .map(Secret::new)
                .orElse(null);
        return Section.readRoot(source, source.parse(yaml), root -> gateway(root, rootSecret));
    }

    private static GatewayConfig gateway(Section root, @Nullable Secret rootSecret) {
        Map<String, CatalogConfig> catalogs = catalogs(root);
        Map<String, ProviderConfig> providers = root.section("identity-providers", ProviderConfig::readAll);
        var config = new GatewayConfig(
                root.optional("realm", Values::name).orElse("default"),
                listen(root),
                root.optional("public-url", Values::baseUrl).orElse(null),
                root.section("tls", ConfigFile::tls).orElse(null),
                root.optional("data-dir", Values::path).orElse(Values.path("floegate-data")),
                root.optional("key", Values::realmKey).orElse(null),
                rootSecret,
                root.optional("max-staleness", Values.durationBetween("1ms", "10s"))
                        .orElse(Duration.ofMillis(200)),
                root.optional("serve-reads-without-kafka", Values::flag).orElse(false),
                root.section("kafka", ConfigFile::kafka),
                root.section("tokens", ConfigFile::tokens),
                root.section("alerts", ConfigFile::alerts),
                providers,
                catalogs,
                root.section("mounts", all -> MountsConfig.readAll(all, catalogs.keySet())),
                root.section("limits", LimitsConfig::read),
                root.list("other-keys", Values::realmKey),
                root.optional("shutdown-delay", Values.durationBetween("0s", "10m"))
                        .orElse(Duration.ZERO),
                root.section("tracing", TracingConfig::read).orElse(null),
                root.section("worker", WorkerConfig::read)
                        .withAuditTable(root.section("audit-table", table -> AuditTableConfig.read(table, catalogs))),
                root.section("trino", all -> TrinoConfig.readAll(all, catalogs.keySet(), providers)),
                HookConfig.readAll(root),
                root.section("index", IndexConfig::read));
        if (config.catalogs().isEmpty()) {
            throw root.missing("catalogs");
        }
        if (config.key() == null && config.kafka().bootstrapServers() != null) {
            throw root.error(
                    "key", "is missing: with kafka.bootstrap-servers, give every node of the realm the same key");
        }
        if (config.index().isOutOfReach() && readsIndex(config)) {
            throw root.error(
                    "index",
                    "needs nodes: the audit table, and hooks for alerts or in the format ocsf, read the index");
        }
        return config;
    }

    /** Such a node would take its turn at a job that it cannot do. */
    private static boolean readsIndex(GatewayConfig config) {
        return config.worker().auditTable() != null
                || config.notifications().stream()
                        .anyMatch(hook -> hook.format() == HookConfig.Format.OCSF
                                || hook.events().contains(NoticeKind.ALERT));
    }

    private static Listen listen(Section root) {
        Listen at = root.optional("listen", Values::address).orElse(new Listen("127.0.0.1", 8181));
        return new Listen(
                at.host(), at.port(), new TrustedProxies(root.list("trusted-proxies", TrustedProxies.Range::parse)));
    }

    private static Optional<Tls> tls(Section tls) {
        return tls.isEmpty()
                ? Optional.empty()
                : Optional.of(new Tls(
                        tls.required("certificate", Values::readableFile),
                        tls.required("private-key", Values::readableFile)));
    }

    private static Kafka kafka(Section kafka) {
        return new Kafka(
                kafka.optionalList("bootstrap-servers", Values::addresses).orElse(null),
                kafka.optional("embedded-port", Values::port).orElse(0),
                kafka.section("properties", all -> all.each(name -> all.required(name, Secret::new))),
                kafka.optional("replicas", Values::replicas).orElse(0));
    }

    private static GatewayConfig.Alerts alerts(Section alerts) {
        return new GatewayConfig.Alerts(
                alerts.optional("webhook", text -> new Secret(Values.url(text).toString()))
                        .orElse(null),
                alerts.optional("ddl-per-minute", Values::count).orElse(30),
                alerts.optional("denials-per-minute", Values::count).orElse(100));
    }

    private static Tokens tokens(Section tokens) {
        return new Tokens(
                tokens.optional(
                                "lifetime",
                                Values.durationBetween("1s", GatewayConfig.Tokens.LONGEST_LIFETIME.toDays() + "d"))
                        .orElse(Duration.ofHours(1)),
                tokens.optional("max-job-lifetime", Values.durationBetween("1s", "30d"))
                        .orElse(Duration.ofDays(1)),
                tokens.optional("secret-lifetime", Values.durationBetween("1s", "3650d"))
                        .orElse(null),
                tokens.optional("secret-overlap", Values.durationBetween("0s", "3650d"))
                        .orElse(null));
    }

    private static Map<String, CatalogConfig> catalogs(Section root) {
        boolean allowMixed =
                root.optional("allow-mixed-environments", Values::flag).orElse(false);
        return root.section("catalogs", all -> {
            Map<String, CatalogConfig> catalogs = all.each(name -> CatalogSection.read(all, name));
            Isolation.check(all, catalogs, allowMixed);
            CopiesConfig.checkApart(all, catalogs);
            return catalogs;
        });
    }
}
