package io.floegate.gateway.upstream.auth;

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
import io.floegate.gateway.upstream.Dialect;
import io.floegate.gateway.upstream.Transport;
import io.floegate.gateway.upstream.UpstreamReply;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import java.net.URI;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Logs in with client credentials, and again ahead of the token's end. Requests share one login that is under way. */
final class OAuthClient {
    private static final long ASSUMED_LIFETIME_SECONDS = 300;
    private static final int ERROR_LENGTH = 300;

    /** A shorter client id or header value would be found inside ordinary words. */
    private static final int SHORTEST_HIDDEN = 8;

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

    private Token read(UpstreamReply reply, long asked) {
        JsonNode body = reply.succeeded() ? reply.json() : Json.object();
        if (!body.path("access_token").isTextual()) {
            throw Outage.unavailable(
                    "its token endpoint answered %d, %s".formatted(reply.status(), errorIn(reply)), null);
        }
        long lifetime = TimeUnit.SECONDS.toNanos(Math.min(
                body.path("expires_in").asLong(ASSUMED_LIFETIME_SECONDS),
                Duration.ofDays(1).toSeconds()));
        return new Token(
                new Secret(body.get("access_token").textValue()), asked + lifetime / 2, asked + lifetime / 10 * 8);
    }

    /** OAuth's error code and description, or else those of Iceberg's error body. The text of any other body stays out. */
    private String errorIn(UpstreamReply reply) {
        JsonNode body;
        try {
            body = reply.json();
        } catch (Outage e) {
            body = Json.object();
        }
        String error = Stream.of("/error", "/error_description", "/error/type", "/error/message")
                .map(body::at)
                .filter(JsonNode::isTextual)
                .map(field -> withoutSecrets(field.textValue()).replaceAll("\\p{C}", " "))
                .map(text -> text.substring(0, Math.min(text.length(), ERROR_LENGTH)))
                .collect(Collectors.joining(": "));
        return error.isEmpty() ? "without a token" : error;
    }

    /** An error may quote the request. Callers see this text, so the gateway's client id is left out too. */
    private String withoutSecrets(String text) {
        List<String> secrets = Stream.concat(
                        Stream.of(client.secret().reveal()),
                        Stream.concat(
                                        Stream.of(client.id()),
                                        catalog.headers().values().stream().map(Secret::reveal))
                                .filter(value -> value.length() >= SHORTEST_HIDDEN))
                .filter(value -> !value.isEmpty())
                .flatMap(value -> Stream.of(value, Percent.encode(value)))
                .sorted(Comparator.comparing(String::length).reversed())
                .toList();
        String rest = text;
        for (String secret : secrets) {
            rest = rest.replace(secret, "[secret]");
        }
        return rest;
    }
}
