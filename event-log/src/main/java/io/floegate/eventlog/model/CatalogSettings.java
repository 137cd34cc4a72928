package io.floegate.eventlog.model;

import com.fasterxml.jackson.annotation.JsonInclude;
import org.jspecify.annotations.Nullable;

/** The part of a catalog's configuration that decisions depend on. */
public record CatalogSettings(
        @Nullable String environment,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean readOnly) {}
