package io.floegate.gateway.upstream.auth;

import static io.vertx.core.Future.succeededFuture;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.config.CatalogConfig;
import io.floegate.gateway.config.UpstreamAuth;
import io.floegate.gateway.upstream.TokenIssuer;
import io.floegate.gateway.upstream.Transport;
import io.vertx.core.Future;
import java.util.Optional;

/** A source of the bearer tokens that the gateway shows to an upstream. */
@Internal
public interface UpstreamLogin {
    Future<Optional<String>> token(UpstreamCall errand);

    /** The upstream no longer takes this token. */
    default void rejected(String token) {}

    static UpstreamLogin of(CatalogConfig catalog, Transport transport, TokenIssuer issuer) {
        if (catalog.auth() instanceof UpstreamAuth.OAuth2 oauth) {
            return new OAuthLogin(catalog, oauth, transport);
        }
        if (catalog.auth() instanceof UpstreamAuth.SignedJwt signed) {
            return new SignedLogin(signed, issuer);
        }
        Future<Optional<String>> fixed = succeededFuture(
                catalog.auth() instanceof UpstreamAuth.Bearer bearer
                        ? Optional.of(bearer.token().reveal())
                        : Optional.empty());
        return errand -> fixed;
    }
}
