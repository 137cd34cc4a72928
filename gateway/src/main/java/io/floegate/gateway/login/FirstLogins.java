package io.floegate.gateway.login;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Principal;
import io.floegate.gateway.config.CatalogConfig;
import io.floegate.gateway.config.Flavor;
import io.floegate.gateway.config.Secret;
import io.floegate.gateway.enforce.Administration;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Outage;
import io.floegate.gateway.http.Percent;
import io.floegate.gateway.identity.Secrets;
import io.floegate.gateway.upstream.Transport;
import io.floegate.gateway.upstream.Upstream;
import io.floegate.gateway.upstream.Upstreams;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Lets an imported principal in with the secret that it has at a Polaris, and stores the gateway's own hash of that, so
 * that the Polaris is asked once. Owned by one event loop.
 */
public final class FirstLogins {
    private final Vertx vertx;
    private final Upstreams upstreams;
    private final Administration administration;
    private final Map<CatalogConfig, Transport> transports = new HashMap<>();

    public FirstLogins(Vertx vertx, Upstreams upstreams, Administration administration) {
        this.vertx = vertx;
        this.upstreams = upstreams;
        this.administration = administration;
    }

    /** The principal with the secret stored, if it awaited its first login and the secret is right; else as it was. */
    Future<Principal> admit(Principal principal, Secret secret) {
        String name = principal.firstLogin();
        if (name == null || secret.reveal().isEmpty()) {
            return succeededFuture(principal);
        }
        Upstream upstream = upstreams
                .find(name)
                .filter(found -> found.config().flavor() == Flavor.POLARIS)
                .orElseThrow(() -> Outage.unavailable(
                        "A first login needs the catalog '%s' on this node, with the flavor polaris".formatted(name),
                        null));
        upstream.requirePinned();
        CatalogConfig catalog = upstream.config();
        return takes(catalog, principal, secret.reveal())
                .compose(right -> !right
                        ? succeededFuture(principal)
                        // Test servers, and proxies that log in by themselves, give a token to anybody.
                        : takes(catalog, principal, Secrets.generate())
                                .compose(anything -> anything
                                        ? failedFuture(Outage.unavailable(
                                                "The catalog '%s' takes any secret, so it cannot check a first login"
                                                        .formatted(name),
                                                null))
                                        : store(principal, secret)));
    }

    private Future<Principal> store(Principal asked, Secret secret) {
        return EventLoop.offload(() -> Secrets.hashChosen(secret.reveal()))
                .compose(hash -> administration.note(state -> state
                        .principals()
                        .get(asked.id())
                        .filter(old -> old.firstLogin() != null)
                        .<AccessEvent>map(old -> new AccessEvent.PrincipalUpdated(new Principal(
                                old.id(),
                                old.name(),
                                old.clientId(),
                                List.of(hash),
                                false,
                                old.properties(),
                                old.version().next(state.time()))))
                        .stream()
                        .toList()))
                .map(state -> state.principals().get(asked.id()).orElse(asked));
    }

    private Future<Boolean> takes(CatalogConfig catalog, Principal principal, String secret) {
        MultiMap headers = HttpHeaders.headers();
        catalog.headers().forEach((name, value) -> headers.set(name, value.reveal()));
        headers.set(HttpHeaders.CONTENT_TYPE, "application/x-www-form-urlencoded");
        String form = Percent.encodeForm(Map.of(
                "grant_type",
                "client_credentials",
                "client_id",
                principal.clientId(),
                "client_secret",
                secret,
                "scope",
                "PRINCIPAL_ROLE:ALL"));
        return transports
                .computeIfAbsent(
                        catalog,
                        key -> new Transport(
                                vertx, "the catalog '%s'".formatted(key.name()), key.caCertificates(), key.timeout()))
                .send(
                        HttpMethod.POST,
                        catalog.uri(),
                        catalog.uri().getRawPath() + "/v1/oauth/tokens",
                        headers,
                        Buffer.buffer(form))
                .map(reply -> {
                    if (reply.status() == 400 || reply.status() == 401) {
                        return false;
                    }
                    if (!reply.succeeded() || !reply.json().path("access_token").isTextual()) {
                        throw Outage.unavailable(
                                "The catalog '%s' answered %d when asked to check a first login"
                                        .formatted(catalog.name(), reply.status()),
                                null);
                    }
                    return true;
                });
    }
}
