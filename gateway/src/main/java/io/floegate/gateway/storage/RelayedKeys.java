package io.floegate.gateway.storage;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Picks an upstream's own keys out of its reply, without its links. */
public final class RelayedKeys {
    private static final Pattern KEY = Pattern.compile(
            "s3\\.(access-key-id|secret-access-key|session-token)|gcs\\.oauth2\\.token|adls\\.(sas-token(\\..+)?|account-name)");
    private static final Pattern EXPIRY = Pattern.compile(
            "s3\\.session-token-expires-at-ms|gcs\\.oauth2\\.token-expires-at|adls\\.sas-token-expires-at-ms(\\..+)?");

    private RelayedKeys() {}

    /** Empty unless the keys say when they end: those that do not may be the upstream's own, for the whole store. */
    public static Optional<Keys> in(JsonNode storageCredentials, JsonNode config, Site site) {
        var entries = new LinkedHashMap<String, Map<String, String>>();
        storageCredentials.forEach(entry -> entries.put(entry.path("prefix").asText(), pick(entry.path("config"))));
        if (entries.isEmpty()) {
            entries.put(site.locations().get(0).text(), pick(config));
        }
        entries.values().removeIf(Map::isEmpty);
        return entries.values().stream()
                .flatMap(RelayedKeys::expiries)
                .max(Comparator.naturalOrder())
                .map(end -> new Keys(entries, entries.values().iterator().next().get("s3.access-key-id"), end));
    }

    private static Map<String, String> pick(JsonNode settings) {
        var picked = new LinkedHashMap<String, String>();
        settings.forEachEntry((name, value) -> {
            if (KEY.matcher(name).matches() || EXPIRY.matcher(name).matches()) {
                picked.put(name, value.asText());
            }
        });
        // One store's expiry says nothing of another's keys.
        Set<String> ending = picked.entrySet().stream()
                .filter(RelayedKeys::isExpiry)
                .map(field -> store(field.getKey()))
                .collect(Collectors.toSet());
        picked.keySet().removeIf(name -> !ending.contains(store(name)));
        return picked;
    }

    private static String store(String setting) {
        return setting.substring(0, setting.indexOf('.'));
    }

    private static boolean isExpiry(Map.Entry<String, String> field) {
        return EXPIRY.matcher(field.getKey()).matches() && field.getValue().matches("\\d{1,15}");
    }

    private static Stream<Instant> expiries(Map<String, String> entry) {
        return entry.entrySet().stream()
                .filter(RelayedKeys::isExpiry)
                .map(field -> Instant.ofEpochMilli(Long.parseLong(field.getValue())));
    }
}
