package io.floegate.gateway.upstream.auth;

import static java.util.Objects.requireNonNull;

import io.floegate.gateway.config.CatalogConfig;
import io.floegate.gateway.config.UpstreamAuth;
import io.floegate.gateway.upstream.Transport;
import io.vertx.core.Future;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** Client credentials, with one login for each distinct client and scope. */
final class OAuthLogin implements UpstreamLogin {
    private final UpstreamAuth.OAuth2 settings;
    private final Map<UpstreamAuth.Client, OAuthClient> clients = new HashMap<>();

    OAuthLogin(CatalogConfig catalog, UpstreamAuth.OAuth2 settings, Transport transport) {
        this.settings = settings;
        settings.clients()
                .values()
                .forEach(client ->
                        clients.put(client, new OAuthClient(catalog, settings.tokenUri(), client, transport)));
    }

    @Override
    public Future<Optional<String>> token(UpstreamCall errand) {
        return requireNonNull(clients.get(settings.clientFor(errand.capability())))
                .token();
    }

    @Override
    public void rejected(String token) {
        clients.values().forEach(client -> client.rejected(token));
    }
}
