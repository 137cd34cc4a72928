package io.floegate.gateway.upstream.auth;

import static java.util.Objects.requireNonNull;

import io.floegate.gateway.config.CatalogConfig;
import io.floegate.gateway.config.UpstreamAuth;
import io.floegate.gateway.upstream.Transport;
import io.vertx.core.Future;
import java.util.HashMap;
import java.util.Map;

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
    public Future<Credential> credentialFor(UpstreamCall call) {
        return requireNonNull(clients.get(settings.clientFor(call.capability())))
                .token()
                .map(BearerToken::new);
    }

    @Override
    public void rejected(Credential credential) {
        clients.values().forEach(client -> credential.secrets().forEach(client::rejected));
    }
}
