package io.floegate.gateway.proxy;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.config.StorageConfig;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Percent;
import io.floegate.gateway.storage.Keys;
import java.util.Map;
import java.util.Optional;

/** Storage access in the property names of Iceberg's clients, old and new. Links are relative, so they lead back to wherever the client found the gateway. */
final class StorageSettings {
    private static final Map<String, String> REFRESH_LINKS = Map.of(
            "s3.",
            "client.refresh-credentials-endpoint",
            "gcs.",
            "gcs.oauth2.refresh-credentials-endpoint",
            "adls.",
            "adls.refresh-credentials-endpoint");

    private StorageSettings() {}

    /** Where the store is. The gateway's own settings win over the upstream's. */
    static ObjectNode base(StorageConfig storage, JsonNode upstreams) {
        ObjectNode config = ClientSettings.harmless(upstreams);
        if (storage.hasKeys()) {
            config.put("client.region", storage.region())
                    .put("s3.region", storage.region())
                    .put("s3.path-style-access", Boolean.toString(storage.pathStyle()));
            Optional.ofNullable(storage.endpoint())
                    .ifPresent(endpoint -> config.put("s3.endpoint", endpoint.toString()));
        }
        return config;
    }

    static void addSigner(ObjectNode config, ObjectPath table) {
        String link = link(table, "sign");
        config.put("s3.remote-signing-enabled", "true")
                .put("signer.endpoint", link)
                .put("s3.signer.endpoint", link)
                .put("s3.signer", "S3V4RestSigner")
                .put("py-io-impl", "pyiceberg.io.fsspec.FsspecFileIO");
    }

    /** Older clients look for keys in {@code config} alone. */
    static void addKeys(ObjectNode reply, Keys keys, StorageConfig storage, ObjectPath table) {
        keys.entries().forEach((prefix, settings) -> {
            ObjectNode config = base(storage, Json.object());
            settings.forEach(config::put);
            REFRESH_LINKS.forEach((family, name) -> {
                if (settings.keySet().stream().anyMatch(setting -> setting.startsWith(family))) {
                    config.put(name, link(table, "credentials"));
                }
            });
            reply.withArrayProperty("storage-credentials")
                    .addObject()
                    .put("prefix", prefix)
                    .set("config", config);
            reply.withObjectProperty("config").setAll(config);
        });
    }

    static String link(ObjectPath table, String route) {
        return "v1/%s/namespaces/%s/tables/%s/%s"
                .formatted(
                        Percent.encode(table.catalog()),
                        table.namespace().stream().map(Percent::encode).collect(joining("%1F")),
                        Percent.encode(table.name()),
                        route);
    }
}
