package io.floegate.gateway.config;

import static java.util.Objects.requireNonNull;

import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** How the gateway logs in to an upstream. */
public sealed interface UpstreamAuth {
    record None() implements UpstreamAuth {}

    record Bearer(Secret token) implements UpstreamAuth {}

    /** @param tokenUri absent for the catalog's own {@code v1/oauth/tokens} */
    record OAuth2(@Nullable URI tokenUri, Map<Capability, Client> clients) implements UpstreamAuth {
        public OAuth2 {
            clients = Map.copyOf(clients);
        }

        public Client clientFor(Capability capability) {
            return requireNonNull(clients.get(capability));
        }
    }

    record Client(String id, Secret secret, @Nullable String scope) {}

    /**
     * A token that the gateway mints for each request.
     *
     * @param gatewayName the user in the gateway's own look-ups
     * @param claims beside the standard ones, as templates
     */
    record SignedJwt(String audience, Duration lifetime, String gatewayName, Map<String, String> claims)
            implements UpstreamAuth {
        public static final Pattern PLACEHOLDER = Pattern.compile("\\{(\\w*)}");

        public SignedJwt {
            claims = Map.copyOf(claims);
        }
    }
}
