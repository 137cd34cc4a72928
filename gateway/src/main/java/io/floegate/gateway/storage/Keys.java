package io.floegate.gateway.storage;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Vended storage credentials, on their way to a client.
 *
 * @param entries by the prefix that each serves, as Iceberg's FileIO properties
 * @param id the public part of the keys, as the store's own log shows it
 */
public record Keys(
        Map<String, Map<String, String>> entries, @Nullable String id, Instant expiresAt) {
    @Override
    public String toString() {
        return "keys until " + expiresAt;
    }
}
