package io.floegate.eventlog.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The part of a catalog's configuration that decisions depend on.
 *
 * @param locations where its tables may live; recorded only with an action that has placements
 */
public record CatalogSettings(
        @Nullable String environment,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean readOnly,
        @Nullable List<Location> locations) {
    public CatalogSettings {
        locations = locations == null || locations.isEmpty() ? null : List.copyOf(locations);
    }

    public CatalogSettings withoutLocations() {
        return locations == null ? this : new CatalogSettings(environment, readOnly, null);
    }
}
