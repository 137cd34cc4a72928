package io.floegate.gateway.upstream;

import static io.vertx.core.Future.failedFuture;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.gateway.config.ProviderConfig;
import io.floegate.gateway.http.Outage;
import io.floegate.gateway.http.Percent;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Calls the endpoints that an identity provider's discovery document names. A failure is a 503 that names the provider. */
public final class Discovery {
    private final ProviderConfig provider;
    private final Transport transport;

    public Discovery(Vertx vertx, ProviderConfig provider, Duration timeout) {
        this.provider = provider;
        this.transport = new Transport(vertx, "it", provider.caCertificates(), timeout);
    }

    /** @param field of the document, such as {@code token_endpoint} */
    public Future<URI> endpoint(String field) {
        return find(field).recover(this::unavailable);
    }

    public <T> Future<T> get(String field, Function<JsonNode, T> reader) {
        return find(field).compose(this::fetch).map(reader).recover(this::unavailable);
    }

    /** A refusal has a body too, which is returned. */
    public Future<JsonNode> post(String field, MultiMap headers, Map<String, String> form) {
        headers.set(HttpHeaders.CONTENT_TYPE, HttpHeaders.APPLICATION_X_WWW_FORM_URLENCODED);
        return find(field)
                .compose(uri -> send(
                        HttpMethod.POST, uri, headers, Buffer.buffer(Percent.encodeForm(form)), status -> status < 500))
                .recover(this::unavailable);
    }

    private Future<URI> find(String field) {
        String issuer = provider.issuer().toString();
        return fetch(URI.create(issuer.replaceFirst("/$", "") + "/.well-known/openid-configuration"))
                .map(document -> {
                    if (!issuer.equals(document.path("issuer").asText())) {
                        throw Outage.unavailable(
                                "its discovery document names another issuer than the configured one", null);
                    }
                    URI uri = URI.create(document.path(field).asText());
                    if (!ProviderConfig.isProtected(uri)) {
                        throw Outage.unavailable("its %s is not an https URL".formatted(field), null);
                    }
                    return uri;
                });
    }

    private Future<JsonNode> fetch(URI uri) {
        return send(HttpMethod.GET, uri, HttpHeaders.headers(), null, status -> status / 100 == 2);
    }

    private Future<JsonNode> send(
            HttpMethod method, URI uri, MultiMap headers, @Nullable Buffer body, IntPredicate expected) {
        return transport
                .send(
                        method,
                        uri,
                        uri.getRawPath() + (uri.getRawQuery() == null ? "" : "?" + uri.getRawQuery()),
                        headers,
                        body)
                .map(reply -> {
                    if (!expected.test(reply.status())) {
                        throw Outage.unavailable(
                                "it answered %d for %s".formatted(reply.status(), uri.getRawPath()), null);
                    }
                    return reply.json();
                });
    }

    private <T> Future<T> unavailable(Throwable failure) {
        return failedFuture(Outage.unavailable(
                "The identity provider '%s' is unavailable: %s".formatted(provider.name(), failure.getMessage()),
                failure));
    }
}
