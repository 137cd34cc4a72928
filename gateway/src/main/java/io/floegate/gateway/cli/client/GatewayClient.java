package io.floegate.gateway.cli.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.floegate.eventlog.Internal;
import io.floegate.gateway.api.Documents;
import io.floegate.gateway.api.Endpoint;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A logged-in client of the gateway's APIs. Every failure is a {@link Failure}. */
@Internal
public final class GatewayClient {
    private static final String ACCESS_TOKEN = "urn:ietf:params:oauth:token-type:access_token";

    private static final Duration ANSWER_WITHIN = Duration.ofMinutes(5);

    private final ObjectMapper json = new ObjectMapper();
    private final HttpClient http;
    private final String url;
    private final String token;

    private final String tokenPath;
    private final Map<String, String> headers;

    private GatewayClient(Credentials login, String tokenPath, Map<String, String> headers) {
        this.tokenPath = tokenPath;
        this.headers = headers;
        url = login.url();
        http = HttpClients.forServer(url);
        token = login.session() != null
                ? login.session().token()
                : askForToken(fields(
                                "grant_type",
                                "client_credentials",
                                "client_id",
                                login.clientId(),
                                "client_secret",
                                login.clientSecret(),
                                "scope",
                                "PRINCIPAL_ROLE:ALL"))
                        .path("access_token")
                        .asText();
    }

    public static GatewayClient logIn(Credentials login) {
        return new GatewayClient(login, "/v1/oauth/tokens", Map.of());
    }

    /** Its management API is the gateway's too. */
    public static GatewayClient logInToPolaris(Credentials login, @Nullable String realm) {
        return new GatewayClient(
                login, "/api/catalog/v1/oauth/tokens", realm == null ? Map.of() : Map.of("Polaris-Realm", realm));
    }

    /** A path in Polaris's management API. */
    public static String management(String... segments) {
        return path("/api/management/v1/", segments);
    }

    /** A path in Floegate's own API. */
    public static String own(String... segments) {
        return path(Endpoint.BASE + "/", segments);
    }

    /** Names and values in turn. A null value leaves its name out. */
    public static Map<String, Object> fields(@Nullable Object... pairs) {
        var fields = new LinkedHashMap<String, Object>();
        for (int i = 0; i < pairs.length; i += 2) {
            Object value = pairs[i + 1];
            if (value != null) {
                fields.put(String.valueOf(pairs[i]), value);
            }
        }
        return fields;
    }

    /** @param parameters those of the path, in order */
    public <Q extends Record, R> Received<R> call(Endpoint<Q, R> endpoint, Q input, String... parameters) {
        var members = new LinkedHashMap<String, Object>();
        Documents.of(input).forEachEntry((name, value) -> {
            if (!value.isNull()) {
                members.put(name, endpoint.takesQuery() ? value.asText() : value);
            }
        });
        String path = Endpoint.BASE + endpoint.path();
        for (String parameter : parameters) {
            path = path.replaceFirst("\\{\\w+}", encode(parameter));
        }
        JsonNode document = endpoint.takesQuery()
                ? get(path, members)
                : send(endpoint.method().name(), path, input instanceof Endpoint.None ? null : members);
        return Received.of(endpoint, document);
    }

    public <R> Received<R> call(Endpoint<Endpoint.None, R> endpoint, String... parameters) {
        return call(endpoint, new Endpoint.None(), parameters);
    }

    public JsonNode get(String path) {
        return send("GET", path, null);
    }

    public JsonNode get(String path, Map<String, Object> query) {
        return get(query.isEmpty() ? path : path + "?" + form(query));
    }

    /** A reply without a body reads as an empty object. */
    public JsonNode send(String method, String path, @Nullable Object body) {
        return send(method, path, body, Map.of());
    }

    /** The headers replace the client's own. */
    public JsonNode send(String method, String path, @Nullable Object body, Map<String, String> headers) {
        HttpRequest.Builder request = authorized(method, path, body);
        headers.forEach(request::setHeader);
        return exchange(request);
    }

    /** The body of a long reply, as it comes. */
    public InputStream download(String method, String path, @Nullable Object body) throws IOException {
        HttpResponse<InputStream> response = dispatch(authorized(method, path, body), BodyHandlers.ofInputStream());
        if (response.statusCode() != 200) {
            try (InputStream in = response.body()) {
                read(response.statusCode(), new String(in.readAllBytes(), UTF_8));
            }
        }
        return response.body();
    }

    /** The result of a pass over the log, which tells its percentage until then. */
    public <Q extends Record, R> Received<R> awaitPass(Endpoint<Q, R> endpoint, Q body, IntConsumer progress)
            throws IOException {
        try (var lines = new BufferedReader(new InputStreamReader(
                download(endpoint.method().name(), Endpoint.BASE + endpoint.path(), Documents.of(body)), UTF_8))) {
            for (String text = lines.readLine(); text != null; text = lines.readLine()) {
                JsonNode line = json.readTree(text);
                if (!line.has("percent")) {
                    return Received.of(
                            endpoint,
                            line.has("result")
                                    ? line.get("result")
                                    : read(line.at("/error/code").asInt(500), text));
                }
                progress.accept(line.get("percent").asInt());
            }
        }
        throw new Failure("The answer of %s broke off".formatted(url));
    }

    private HttpRequest.Builder authorized(String method, String path, @Nullable Object body) {
        return request(path)
                .header("Authorization", "Bearer " + token)
                .header("Content-Type", "application/json")
                .method(
                        method,
                        body == null
                                ? BodyPublishers.noBody()
                                : BodyPublishers.ofString(json.valueToTree(body).toString()));
    }

    /** Trades the login for a job token, of the caller or of the principal that it acts for. */
    public JsonNode exchangeToken(@Nullable String principal, Map<String, Object> wishes) {
        Map<String, Object> form = principal == null
                ? fields("subject_token", token, "subject_token_type", ACCESS_TOKEN)
                : fields(
                        "subject_token",
                        principal,
                        "subject_token_type",
                        "urn:floegate:token-type:principal",
                        "actor_token",
                        token,
                        "actor_token_type",
                        ACCESS_TOKEN);
        form.put("grant_type", "urn:ietf:params:oauth:grant-type:token-exchange");
        form.putAll(wishes);
        return askForToken(form);
    }

    private JsonNode askForToken(Map<String, Object> fields) {
        return exchange(request(tokenPath)
                .header("Content-Type", "application/x-www-form-urlencoded")
                .POST(BodyPublishers.ofString(form(fields))));
    }

    private HttpRequest.Builder request(String path) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(url + path)).timeout(ANSWER_WITHIN);
        headers.forEach(request::header);
        return request;
    }

    private JsonNode exchange(HttpRequest.Builder request) {
        HttpResponse<String> response = dispatch(request, BodyHandlers.ofString());
        return read(response.statusCode(), response.body());
    }

    private <T> HttpResponse<T> dispatch(HttpRequest.Builder request, HttpResponse.BodyHandler<T> handler) {
        try {
            return http.send(request.build(), handler);
        } catch (ConnectException | HttpConnectTimeoutException e) {
            throw new Failure("Cannot reach a gateway at %s: is it running, and is FLOEGATE_URL right?".formatted(url));
        } catch (IOException e) {
            throw new Failure("No answer from %s, so a change may or may not have been made: %s".formatted(url, e));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Failure("Interrupted while waiting for " + url);
        }
    }

    @CanIgnoreReturnValue
    private JsonNode read(int status, String text) {
        JsonNode body;
        try {
            body = text.isEmpty() ? json.createObjectNode() : json.readTree(text);
        } catch (JsonProcessingException e) {
            throw new Failure(
                    status / 100 == 5 ? status : 0,
                    "%s answered %d without JSON: is that a Floegate?".formatted(url, status));
        }
        if (status / 100 == 2) {
            return body;
        }
        throw new Failure(
                body.path("error").asText().equals("unauthorized_client") ? 403 : status,
                body.has("error_description")
                        ? (status == 401 ? "Cannot log in: " : "No token: ")
                                + body.path("error_description").asText()
                        : body.at("/error/message").asText(url + " answered " + status));
    }

    private static String path(String base, String... segments) {
        return base + Stream.of(segments).map(GatewayClient::encode).collect(joining("/"));
    }

    static String form(Map<String, Object> fields) {
        return fields.entrySet().stream()
                .map(field -> field.getKey() + "=" + encode(field.getValue().toString()))
                .collect(joining("&"));
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }
}
