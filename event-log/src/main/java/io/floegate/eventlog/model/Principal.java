package io.floegate.eventlog.model;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Someone who can log in.
 *
 * @param secrets newest first; after a rotation the previous secret stays valid until the next one
 * @param mustRotate whether its tokens are good only for rotating its secret
 * @param firstLogin for an imported one without a secret yet: the catalog whose token route checks its first login
 */
public record Principal(
        Id id,
        String name,
        String clientId,
        List<SecretHash> secrets,
        boolean mustRotate,
        Map<String, String> properties,
        Version version,
        @Nullable String firstLogin) {
    public static final String ROOT = "root";

    public Principal {
        secrets = List.copyOf(secrets);
        properties = Map.copyOf(properties);
    }

    public Principal(
            Id id,
            String name,
            String clientId,
            List<SecretHash> secrets,
            boolean mustRotate,
            Map<String, String> properties,
            Version version) {
        this(id, name, clientId, secrets, mustRotate, properties, version, null);
    }

    public Principal withProperties(Map<String, String> changed, Version next) {
        return new Principal(id, name, clientId, secrets, mustRotate, changed, next, firstLogin);
    }

    public @Nullable String environment() {
        return properties.get("environment");
    }
}
