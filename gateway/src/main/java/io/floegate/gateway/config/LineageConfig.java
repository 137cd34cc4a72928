package io.floegate.gateway.config;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.config.yaml.Section;
import io.floegate.gateway.config.yaml.Values;
import java.util.List;

/**
 * How lineage is gathered for one catalog.
 *
 * @param aliases the names that engines have for it
 * @param acceptsSuggestions whether a suggested edge into one of its tables is accepted at once
 */
@Internal
public record LineageConfig(List<String> aliases, boolean acceptsSuggestions) {
    public static final LineageConfig DEFAULT = new LineageConfig(List.of(), false);

    public static LineageConfig read(Section catalog) {
        return new LineageConfig(
                Words.list(catalog.list("aliases", Values::text)),
                catalog.optional("accept-suggested-lineage", Values::flag).orElse(false));
    }
}
