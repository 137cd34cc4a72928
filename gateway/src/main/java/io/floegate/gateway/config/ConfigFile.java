package io.floegate.gateway.config;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.model.Location;
import io.floegate.eventlog.model.Shadow;
import io.floegate.gateway.config.GatewayConfig.Kafka;
import io.floegate.gateway.config.GatewayConfig.Listen;
import io.floegate.gateway.config.GatewayConfig.Tls;
import io.floegate.gateway.config.GatewayConfig.Tokens;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.yaml.snakeyaml.Yaml;

/** Reads a node's configuration. Each key appears once below, with its reader and its default. */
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
        var config = new GatewayConfig(
                root.optional("realm", Values::name).orElse("default"),
                root.optional("listen", Values::address).orElse(new Listen("127.0.0.1", 8181)),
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
                root.section("identity-providers", ProviderConfig::readAll),
                catalogs,
                root.section("mounts", all -> MountsConfig.readAll(all, catalogs.keySet())),
                root.section("limits", LimitsConfig::read),
                root.list("other-keys", Values::realmKey),
                root.optional("shutdown-delay", Values.durationBetween("0s", "10m"))
                        .orElse(Duration.ZERO));
        if (config.catalogs().isEmpty()) {
            throw root.missing("catalogs");
        }
        if (config.key() == null && config.kafka().bootstrapServers() != null) {
            throw root.error(
                    "key", "is missing: with kafka.bootstrap-servers, give every node of the realm the same key");
        }
        return config;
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
                kafka.section("properties", all -> all.each(name -> all.required(name, Secret::new))));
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
                tokens.optional("lifetime", Values.durationBetween("1s", "30d")).orElse(Duration.ofHours(1)),
                tokens.optional("max-job-lifetime", Values.durationBetween("1s", "30d"))
                        .orElse(Duration.ofDays(1)));
    }

    private static Map<String, CatalogConfig> catalogs(Section root) {
        boolean allowMixed =
                root.optional("allow-mixed-environments", Values::flag).orElse(false);
        return root.section("catalogs", all -> {
            Map<String, CatalogConfig> catalogs = all.each(name -> catalog(all, name));
            Isolation.check(all, catalogs, allowMixed);
            return catalogs;
        });
    }

    private static CatalogConfig catalog(Section catalogs, String name) {
        try {
            Values.name(name);
        } catch (IllegalArgumentException e) {
            throw catalogs.error(name, String.valueOf(e.getMessage()));
        }
        return catalogs.section(name, catalog -> {
            String environment = catalog.optional("environment", Values::text).orElse(null);
            Flavor flavor =
                    catalog.optional("flavor", Values.oneOf(Flavor.class)).orElse(Flavor.GENERIC);
            URI uri = catalog.required("uri", Values::baseUrl);
            UpstreamAuth auth = catalog.section("auth", AuthSection::read);
            List<Location> locations =
                    catalog.optionalList("locations", StorageConfig::locations).orElse(List.of());
            return new CatalogConfig(
                    name,
                    environment,
                    flavor,
                    uri,
                    catalog.optional("warehouse", Values::text).orElse(null),
                    catalog.optional("branch", text -> branch(flavor, text)).orElse(null),
                    auth,
                    catalog.section("headers", all -> all.each(header -> header(all, header))),
                    catalog.optional("read-only", Values::flag).orElse(false),
                    catalog.optional("ca-certificates", Values::readableFile).orElse(null),
                    catalog.optional("timeout", Values.durationBetween("1ms", "1h"))
                            .orElse(Duration.ofSeconds(60)),
                    locations,
                    catalog.optional("sync-interval", Values.durationBetween("1s", "30d"))
                            .orElse(Duration.ofHours(1)),
                    catalog.section("storage", storage -> StorageConfig.read(storage, locations, flavor, auth)),
                    Isolation.read(catalog),
                    catalog.section("shadow", ConfigFile::shadow).orElse(null));
        });
    }

    private static String branch(Flavor flavor, String text) {
        if (flavor != Flavor.NESSIE) {
            throw new IllegalArgumentException("is only for the flavor nessie");
        }
        if (!Flavor.isNessieBranch(text)) {
            throw new IllegalArgumentException(
                    "must be a branch's name, without a commit: a letter, then letters, digits, '.', '/', '_' or '-'");
        }
        return text;
    }

    private static Optional<Shadow> shadow(Section shadow) {
        return shadow.isEmpty()
                ? Optional.empty()
                : Optional.of(new Shadow(
                        shadow.required("until", Times::parse),
                        shadow.optional("commits", Values::flag).orElse(false)));
    }

    private static Secret header(Section headers, String name) {
        if (!name.matches("[\\w.-]+")) {
            throw headers.error(name, "is not the name of an HTTP header: write 'Name: value'");
        }
        return headers.required(name, Values::headerValue);
    }
}
