package io.floegate.gateway.upstream;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.gateway.config.CatalogConfig;
import io.floegate.gateway.config.Flavor;
import io.floegate.gateway.config.Secret;
import io.floegate.gateway.config.UpstreamAuth;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Outage;
import io.floegate.gateway.http.Percent;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import java.net.URI;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Logs in with client credentials, and again ahead of the token's end. Requests share one login that is under way. */
final class OAuthClient {
    private static final long ASSUMED_LIFETIME_SECONDS = 300;

    private final CatalogConfig catalog;
    private final @Nullable URI tokenUri;
    private final UpstreamAuth.Client client;
    private final Transport transport;
    private @Nullable Token current;
    private @Nullable Future<Token> renewal;

    /** Times are those of {@link System#nanoTime}. */
    private record Token(Secret value, long renewAt, long usableUntil) {}

    OAuthClient(CatalogConfig catalog, @Nullable URI tokenUri, UpstreamAuth.Client client, Transport transport) {
        this.catalog = catalog;
        this.tokenUri = tokenUri;
        this.client = client;
        this.transport = transport;
    }

    Future<Optional<String>> token() {
        long now = System.nanoTime();
        Token held = current;
        Future<Token> token = held == null || now - held.renewAt() >= 0 ? renew() : succeededFuture(held);
        return (held != null && now - held.usableUntil() < 0 ? succeededFuture(held) : token)
                .map(usable -> Optional.of(usable.value().reveal()));
    }

    void rejected(String token) {
        if (current != null && current.value().reveal().equals(token)) {
            current = null;
        }
    }

    private Future<Token> renew() {
        if (renewal == null || renewal.isComplete()) {
            long asked = System.nanoTime();
            renewal = request()
                    .map(reply -> read(reply, asked))
                    .andThen(result -> current = result.succeeded() ? result.result() : current)
                    .recover(failure -> failedFuture(Outage.unavailable(
                            "The gateway cannot log in to the catalog '%s': %s"
                                    .formatted(catalog.name(), failure.getMessage()),
                            failure)));
        }
        return renewal;
    }

    private Future<UpstreamReply> request() {
        var form = new LinkedHashMap<String, String>();
        form.put("grant_type", "client_credentials");
        form.put("client_id", client.id());
        form.put("client_secret", client.secret().reveal());
        if (client.scope() != null) {
            form.put("scope", client.scope());
        } else if (catalog.flavor() == Flavor.POLARIS && tokenUri == null) {
            // Polaris gives no token without a scope.
            form.put("scope", "PRINCIPAL_ROLE:ALL");
        }
        URI uri = Objects.requireNonNullElseGet(
                tokenUri, () -> URI.create(Dialect.withoutEndSlash(catalog.uri().toString()) + "/v1/oauth/tokens"));
        MultiMap headers = HttpHeaders.headers().set("Content-Type", "application/x-www-form-urlencoded");
        // Polaris wants its realm header here too, but another server must not see the catalog's headers.
        if (Objects.equals(uri.getRawAuthority(), catalog.uri().getRawAuthority())) {
            catalog.headers().forEach((name, value) -> headers.set(name, value.reveal()));
        }
        String target = uri.getRawPath() + (uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery());
        return transport.send(HttpMethod.POST, uri, target, headers, Buffer.buffer(Percent.encodeForm(form)));
    }

    private static Token read(UpstreamReply reply, long asked) {
        JsonNode body = reply.succeeded() ? reply.json() : Json.object();
        if (!body.path("access_token").isTextual()) {
            throw Outage.unavailable("its token endpoint answered %d, without a token".formatted(reply.status()), null);
        }
        long lifetime = TimeUnit.SECONDS.toNanos(Math.min(
                body.path("expires_in").asLong(ASSUMED_LIFETIME_SECONDS),
                Duration.ofDays(1).toSeconds()));
        return new Token(
                new Secret(body.get("access_token").textValue()), asked + lifetime / 2, asked + lifetime / 10 * 8);
    }
}
