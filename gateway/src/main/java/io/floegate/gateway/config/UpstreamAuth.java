package io.floegate.gateway.config;

import java.net.URI;
import org.jspecify.annotations.Nullable;

/** How the gateway logs in to an upstream. */
public sealed interface UpstreamAuth {
    record None() implements UpstreamAuth {}

    record Bearer(Secret token) implements UpstreamAuth {}

    /** @param tokenUri absent for the catalog's own {@code v1/oauth/tokens} */
    record OAuth2(
            @Nullable URI tokenUri,
            String clientId,
            Secret clientSecret,
            @Nullable String scope) implements UpstreamAuth {}
}
