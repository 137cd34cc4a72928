package io.floegate.gateway.harness;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;

/** Plain HTTP, with fixed headers. In JSON bodies, single quotes stand for double ones. */
public record Client(URI base, Map<String, String> headers, HttpClient http) {
    private static final HttpClient PLAIN =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    public static Client to(URI base) {
        return new Client(base, Map.of(), PLAIN);
    }

    public Client with(String name, String value) {
        var more = new HashMap<>(headers);
        more.put(name, value);
        return new Client(base, more, http);
    }

    public Client bearing(String token) {
        return with("Authorization", "Bearer " + token);
    }

    /** The same caller, with a prefix for every path. */
    public Client under(String prefix) {
        return new Client(URI.create(base + prefix), headers, http);
    }

    public Answer get(String path) {
        return send("GET", path, null);
    }

    public Answer head(String path) {
        return send("HEAD", path, null);
    }

    public Answer delete(String path) {
        return send("DELETE", path, null);
    }

    public Answer post(String path, String json) {
        return send("POST", path, json);
    }

    public Answer put(String path, String json) {
        return send("PUT", path, json);
    }

    /** Asks for a token. */
    public Answer logIn(String clientId, String secret) {
        return form(
                "/v1/oauth/tokens", "grant_type", "client_credentials", "client_id", clientId, "client_secret", secret);
    }

    /** Posts a form of names and values in turn. */
    public Answer form(String path, String... fields) {
        String body = IntStream.range(0, fields.length / 2)
                .mapToObj(i -> fields[2 * i] + "=" + URLEncoder.encode(fields[2 * i + 1], UTF_8))
                .collect(joining("&"));
        return with("Content-Type", "application/x-www-form-urlencoded").sendBytes("POST", path, body.getBytes(UTF_8));
    }

    public Answer send(String method, String path, String json) {
        return json == null
                ? sendBytes(method, path, null)
                : with("Content-Type", "application/json")
                        .sendBytes(method, path, json.replace('\'', '"').getBytes(UTF_8));
    }

    public Answer sendBytes(String method, String path, byte[] body) {
        var request = HttpRequest.newBuilder(URI.create(base + path))
                .timeout(Duration.ofSeconds(60))
                .method(
                        method,
                        body == null
                                ? HttpRequest.BodyPublishers.noBody()
                                : HttpRequest.BodyPublishers.ofByteArray(body));
        headers.forEach(request::header);
        try {
            var response = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
            var received = new HashMap<String, String>();
            response.headers()
                    .map()
                    .forEach((name, values) -> received.put(name.toLowerCase(Locale.ROOT), values.get(0)));
            return new Answer(response.statusCode(), received, response.body());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
