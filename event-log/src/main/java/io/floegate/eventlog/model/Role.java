package io.floegate.eventlog.model;

import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A principal role, which gathers principals, or a catalog role, which holds grants in one catalog.
 *
 * @param catalog absent for a principal role
 * @param madeFor the grantee that the gateway made this catalog role for, to carry a direct grant
 */
public record Role(
        Id id,
        @Nullable String catalog,
        String name,
        Map<String, String> properties,
        @Nullable Grantee madeFor,
        Version version) {
    public static final String SERVICE_ADMIN = "service_admin";
    public static final String CATALOG_ADMIN = "catalog_admin";

    public Role {
        properties = Map.copyOf(properties);
    }

    public static Role named(@Nullable String catalog, String name, Instant now) {
        return new Role(Id.random(), catalog, name, Map.of(), null, Version.first(now));
    }

    /** Whether it is one of those that every realm and catalog starts with. */
    public boolean isBuiltIn() {
        return name.equals(catalog == null ? SERVICE_ADMIN : CATALOG_ADMIN);
    }
}
