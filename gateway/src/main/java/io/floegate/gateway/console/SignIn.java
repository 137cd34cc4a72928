package io.floegate.gateway.console;

import static io.vertx.core.Future.succeededFuture;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.Internal;
import io.floegate.gateway.config.ProviderConfig;
import io.floegate.gateway.config.Secret;
import io.floegate.gateway.http.Call;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Fields;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Outage;
import io.floegate.gateway.http.Percent;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.identity.AddressedToken;
import io.floegate.gateway.upstream.Discovery;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpHeaders;
import java.net.URI;
import java.time.Duration;
import java.util.Base64;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;

/**
 * The gateway's part in the authorization code flow with PKCE. It calls the provider for the browser, so that the pages
 * connect to the gateway alone, and keeps nothing: the browser holds the state, the verifier and the tokens. Owned by one event loop.
 */
public final class SignIn {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    /** Anybody can call, and must not turn the gateway against the provider. */
    private static final int MAX_UNDER_WAY = 4;

    private record Provider(ProviderConfig config, ProviderConfig.ConsoleClient client, Discovery discovery) {}

    private final Map<String, Provider> providers = new TreeMap<>();
    private final Supplier<URI> publicUrl;
    private int underWay;

    public SignIn(Vertx vertx, Collection<ProviderConfig> configured, Supplier<URI> publicUrl) {
        this.publicUrl = publicUrl;
        for (ProviderConfig config : configured) {
            Optional.ofNullable(config.console())
                    .ifPresent(client -> providers.put(
                            config.name(), new Provider(config, client, new Discovery(vertx, config, TIMEOUT))));
        }
    }

    public Future<Reply> providers() {
        return succeededFuture(Reply.json(200, Json.object().set("providers", Json.tree(providers.keySet()))));
    }

    /** Answers with the URL to send the browser to. */
    public Future<Reply> begin(Call call) {
        Fields body = call.json().only("provider", "state", "challenge");
        Provider provider = named(body);
        String query = Percent.encodeForm(Map.of(
                "response_type", "code",
                "client_id", provider.client().id(),
                "scope", provider.client().scope(),
                "redirect_uri", redirectUri(),
                "state", body.text("state"),
                "code_challenge", body.text("challenge"),
                "code_challenge_method", "S256"));
        return limited(() -> provider.discovery().endpoint("authorization_endpoint"))
                .map(uri -> Reply.json(
                        200,
                        Json.object()
                                .put("url", uri + (uri.getRawQuery() == null ? "?" : "&") + query)
                                .put("redirectUri", redirectUri())
                                .put("issuer", provider.config().issuer().toString())));
    }

    /** Trades a code, or a refresh token, for a token that the APIs take. They check it as any other. */
    public Future<Reply> redeem(Call call) {
        Fields body = call.json().only("provider", "code", "verifier", "refreshToken");
        Provider provider = named(body);
        var form = new HashMap<>(
                body.has("refreshToken")
                        ? Map.of("grant_type", "refresh_token", "refresh_token", body.text("refreshToken"))
                        : Map.of(
                                "grant_type",
                                "authorization_code",
                                "code",
                                body.text("code"),
                                "code_verifier",
                                body.text("verifier"),
                                "redirect_uri",
                                redirectUri()));
        MultiMap headers = logIn(provider, form);
        return limited(() -> provider.discovery().post("token_endpoint", headers, form))
                .map(reply -> Reply.json(
                                200,
                                session(provider.config(), provider.client().id(), reply))
                        .with("Cache-Control", "no-store"));
    }

    /** Has the provider end a refresh token, as RFC 7009 says. Not every provider offers that. */
    @Internal
    public Future<Reply> revoke(Call call) {
        Fields body = call.json().only("provider", "refreshToken");
        Provider provider = named(body);
        var form = new HashMap<>(Map.of("token", body.text("refreshToken"), "token_type_hint", "refresh_token"));
        MultiMap headers = logIn(provider, form);
        return limited(() -> provider.discovery().submit("revocation_endpoint", headers, form))
                .map(revoked -> Reply.json(200, Json.object().put("revoked", revoked)));
    }

    /** A public client names itself in the form, and one with a secret in the headers that are returned. */
    private static MultiMap logIn(Provider provider, Map<String, String> form) {
        MultiMap headers = HttpHeaders.headers();
        Secret secret = provider.client().secret();
        if (secret == null) {
            form.put("client_id", provider.client().id());
        } else {
            String login = Percent.encode(provider.client().id()) + ":" + Percent.encode(secret.reveal());
            headers.set(
                    HttpHeaders.AUTHORIZATION, "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
        }
        return headers;
    }

    private static JsonNode session(ProviderConfig provider, String clientId, JsonNode reply) {
        if (!reply.has("access_token")) {
            // Only the code: a description could quote the request, and so the client's secret.
            String code = reply.path("error").asText();
            throw Refusal.unauthenticated("The identity provider '%s' refused the sign-in (%s)"
                    .formatted(provider.name(), code.matches("[a-z_]{1,40}") ? code : "no token"));
        }
        String audience = provider.audienceFor(clientId);
        AddressedToken token = AddressedToken.in(reply, audience)
                .orElseThrow(
                        () -> Refusal.unauthenticated("The identity provider '%s' gave no token for the audience '%s'"
                                .formatted(provider.name(), audience)));
        return Json.object()
                .put("token", token.text())
                .put("refreshToken", reply.path("refresh_token").textValue());
    }

    private <T> Future<T> limited(Supplier<Future<T>> call) {
        if (underWay >= MAX_UNDER_WAY) {
            throw Outage.tooMany("Too many sign-ins are under way");
        }
        underWay++;
        return EventLoop.attempt(call).andThen(over -> underWay--);
    }

    private Provider named(Fields body) {
        return Optional.ofNullable(providers.get(body.text("provider")))
                .orElseThrow(() ->
                        Refusal.badRequest("'provider' must be one with a console-client-id: " + providers.keySet()));
    }

    private String redirectUri() {
        return publicUrl.get().toString().replaceFirst("/$", "") + Pages.MOUNT + "/";
    }
}
