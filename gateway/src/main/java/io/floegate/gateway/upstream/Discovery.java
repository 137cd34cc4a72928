package io.floegate.gateway.upstream;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.Internal;
import io.floegate.gateway.config.ProviderConfig;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Outage;
import io.floegate.gateway.http.Percent;
import io.floegate.gateway.http.Refusal;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Calls the endpoints that an identity provider's discovery document names. A failure is a 503 that names the provider. */
public final class Discovery {
    private final Vertx vertx;
    private final ProviderConfig provider;
    private final Transport transport;

    public Discovery(Vertx vertx, ProviderConfig provider, Duration timeout) {
        this.vertx = vertx;
        this.provider = provider;
        this.transport = new Transport(vertx, "it", provider.caCertificates(), timeout);
    }

    /** @param field of the document, such as {@code token_endpoint} */
    public Future<URI> endpoint(String field) {
        return find(field).recover(this::unavailable);
    }

    /** Reads the provider's JWK set from where its configuration says that it is. Files are read anew each time. */
    @Internal
    public <T> Future<T> keys(Function<JsonNode, T> reader) {
        ProviderConfig.KeySource source = provider.keySource();
        if (source.file() != null) {
            return read(source.file(), "jwks-file")
                    .map(Discovery::keysIn)
                    .map(reader)
                    .recover(this::unavailable);
        }
        URI uri = source.uri();
        if (uri == null) {
            return get("jwks_uri", reader);
        }
        return login(source.tokenFile())
                .compose(headers -> send(HttpMethod.GET, uri, headers, null, status -> status / 100 == 2))
                .map(UpstreamReply::json)
                .map(reader)
                .recover(this::unavailable);
    }

    public <T> Future<T> get(String field, Function<JsonNode, T> reader) {
        return find(field).compose(this::fetch).map(reader).recover(this::unavailable);
    }

    /** A refusal has a body too, which is returned. */
    public Future<JsonNode> post(String field, MultiMap headers, Map<String, String> form) {
        return find(field)
                .compose(uri -> postForm(uri, headers, form, status -> status < 500))
                .<JsonNode>map(UpstreamReply::json)
                .recover(this::unavailable);
    }

    /** For an endpoint that a provider need not have, and whose reply has no body. False if it has none. */
    @Internal
    public Future<Boolean> submit(String field, MultiMap headers, Map<String, String> form) {
        return document()
                .compose(document -> document.hasNonNull(field)
                        ? postForm(endpointIn(document, field), headers, form, status -> status / 100 == 2)
                                .map(true)
                        : succeededFuture(false))
                .recover(this::unavailable);
    }

    private Future<UpstreamReply> postForm(URI uri, MultiMap headers, Map<String, String> form, IntPredicate expected) {
        headers.set(HttpHeaders.CONTENT_TYPE, HttpHeaders.APPLICATION_X_WWW_FORM_URLENCODED);
        return send(HttpMethod.POST, uri, headers, Buffer.buffer(Percent.encodeForm(form)), expected);
    }

    private Future<MultiMap> login(@Nullable Path tokenFile) {
        return tokenFile == null
                ? succeededFuture(HttpHeaders.headers())
                : read(tokenFile, "jwks-token-file").map(content -> {
                    String token = content.toString().strip();
                    if (!token.matches("\\p{Graph}+")) {
                        throw Outage.unavailable("its jwks-token-file does not hold one token", null);
                    }
                    return HttpHeaders.headers().set(HttpHeaders.AUTHORIZATION, "Bearer " + token);
                });
    }

    private Future<Buffer> read(Path file, String key) {
        return vertx.fileSystem()
                .readFile(file.toString())
                .recover(failure -> failedFuture(Outage.unavailable("its %s cannot be read".formatted(key), failure)));
    }

    private static JsonNode keysIn(Buffer file) {
        try {
            return Json.parse(file);
        } catch (Refusal notJson) {
            throw Outage.unavailable("its jwks-file is not JSON", null);
        }
    }

    private Future<URI> find(String field) {
        return document().map(document -> endpointIn(document, field));
    }

    private static URI endpointIn(JsonNode document, String field) {
        URI uri = URI.create(document.path(field).asText());
        if (!ProviderConfig.isProtected(uri)) {
            throw Outage.unavailable("its %s is not an https URL".formatted(field), null);
        }
        return uri;
    }

    private Future<JsonNode> document() {
        String issuer = provider.issuer().toString();
        return fetch(URI.create(issuer.replaceFirst("/$", "") + "/.well-known/openid-configuration"))
                .map(document -> {
                    if (!issuer.equals(document.path("issuer").asText())) {
                        throw Outage.unavailable(
                                "its discovery document names another issuer than the configured one", null);
                    }
                    return document;
                });
    }

    private Future<JsonNode> fetch(URI uri) {
        return send(HttpMethod.GET, uri, HttpHeaders.headers(), null, status -> status / 100 == 2)
                .map(UpstreamReply::json);
    }

    private Future<UpstreamReply> send(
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
                    return reply;
                });
    }

    private <T> Future<T> unavailable(Throwable failure) {
        return failedFuture(Outage.unavailable(
                "The identity provider '%s' is unavailable: %s".formatted(provider.name(), failure.getMessage()),
                failure));
    }
}
