package io.floegate.loadtests.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.URI;

/** One request on a kept-alive connection. The JDK's newer client would take more of the machine than the servers do. */
record Fetch(String path, String token) {
    static {
        System.setProperty("http.maxConnections", "128");
    }

    /** The length of the reply, which must be a success. */
    long get(String server) throws IOException {
        return drain(open(server));
    }

    long post(String server, String json) throws IOException {
        HttpURLConnection connection = open(server);
        connection.setRequestProperty("Content-Type", "application/json");
        connection.setDoOutput(true);
        try (OutputStream out = connection.getOutputStream()) {
            out.write(json.getBytes(UTF_8));
        }
        return drain(connection);
    }

    HttpURLConnection open(String server) throws IOException {
        var connection = (HttpURLConnection) URI.create(server + path).toURL().openConnection();
        connection.setRequestProperty("Authorization", "Bearer " + token);
        connection.setReadTimeout(120_000);
        return connection;
    }

    private static long drain(HttpURLConnection connection) throws IOException {
        try (InputStream in = connection.getInputStream()) {
            return in.transferTo(OutputStream.nullOutputStream());
        }
    }
}
