package io.floegate.loadtests.harness;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A blocking JSON client of one server, with one token. Thread-safe. */
public record Api(HttpClient http, String url, @Nullable String token) {
    /** A server that is starting may take a connection and never answer on it. */
    public static final Duration PROBE_TIMEOUT = Duration.ofSeconds(2);

    private static final ObjectMapper JSON = new ObjectMapper();

    public record Credentials(String clientId, String secret) {
        /** As Iceberg's clients take it. */
        public String joined() {
            return clientId + ":" + secret;
        }
    }

    public static Api at(int port) {
        return new Api(
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build(), "http://127.0.0.1:" + port, null);
    }

    public static int freePort() throws IOException {
        return Ports.free();
    }

    public static JsonNode parse(String json) {
        try {
            return JSON.readTree(json);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public Api loggedIn(Credentials credentials) {
        String form = "grant_type=client_credentials&scope=catalog&client_id=" + credentials.clientId()
                + "&client_secret=" + URLEncoder.encode(credentials.secret(), StandardCharsets.UTF_8);
        JsonNode reply = succeeded(send("POST", "/v1/oauth/tokens", "application/x-www-form-urlencoded", form));
        return withToken(reply.required("access_token").asText());
    }

    public Api withToken(String token) {
        return new Api(http, url, token);
    }

    /** A call that must succeed. */
    public JsonNode call(String method, String path, String json) {
        return succeeded(send(method, path, "application/json", json));
    }

    /** A call that may fail. */
    public HttpResponse<String> attempt(String method, String path, String json) {
        return send(method, path, "application/json", json);
    }

    public int statusOf(String path) {
        return send("GET", path, "application/json", "").statusCode();
    }

    public boolean answers(String path) {
        try {
            return send("GET", path, "application/json", "", PROBE_TIMEOUT).statusCode() == 200;
        } catch (UncheckedIOException notListening) {
            return false;
        }
    }

    private HttpResponse<String> send(String method, String path, String type, String body) {
        return send(method, path, type, body, Duration.ofMinutes(1));
    }

    private HttpResponse<String> send(String method, String path, String type, String body, Duration timeout) {
        var request = HttpRequest.newBuilder(URI.create(url + path)).timeout(timeout);
        request.method(method, HttpRequest.BodyPublishers.ofString(body)).header("Content-Type", type);
        if (token != null) {
            request.header("Authorization", "Bearer " + token);
        }
        try {
            return http.send(request.build(), HttpResponse.BodyHandlers.ofString());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    private static JsonNode succeeded(HttpResponse<String> response) {
        if (response.statusCode() / 100 != 2) {
            throw new IllegalStateException(
                    response.request() + " gave " + response.statusCode() + ": " + response.body());
        }
        return parse(response.body());
    }
}
