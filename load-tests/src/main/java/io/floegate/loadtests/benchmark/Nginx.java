package io.floegate.loadtests.benchmark;

import io.floegate.loadtests.harness.Api;
import io.floegate.loadtests.harness.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** An nginx of its own on loopback, without logs, and with connections that are kept alive on both sides. */
record Nginx(Child process, Api api) implements AutoCloseable {
    /** Serves the files under a directory as JSON. A namespace is a directory with an {@code index.json}. */
    static Nginx serving(Path dir, Path root) throws IOException, InterruptedException {
        return start(
                dir,
                1,
                "open_file_cache max=4096;",
                "root \"" + root + "\"; etag off; try_files $uri $uri/index.json =404;");
    }

    static Nginx proxying(Path dir, Nginx upstream) throws IOException, InterruptedException {
        String pool = "upstream catalog { server %s; keepalive 128; keepalive_requests 100000000; }"
                .formatted(upstream.api.url().replace("http://", ""));
        String location =
                "proxy_pass http://catalog; proxy_http_version 1.1; proxy_set_header Connection ''; proxy_buffer_size 16k; proxy_buffers 8 16k;";
        return start(dir, Runtime.getRuntime().availableProcessors(), pool, location);
    }

    private static Nginx start(Path parent, int workers, String http, String location)
            throws IOException, InterruptedException {
        Path dir = Files.createTempDirectory(parent, "nginx-");
        int port = Api.freePort();
        // Started by root, nginx would give its workers to a user who cannot read the files.
        String user = "root".equals(System.getProperty("user.name")) ? "user root;" : "";
        Files.writeString(dir.resolve("nginx.conf"), """
                %s
                daemon off;
                pid nginx.pid;
                worker_processes %s;
                events { worker_connections 1024; }
                http {
                  access_log off;
                  default_type application/json;
                  keepalive_requests 100000000;
                  client_body_temp_path temp;
                  proxy_temp_path temp;
                  fastcgi_temp_path temp;
                  uwsgi_temp_path temp;
                  scgi_temp_path temp;
                  %s
                  server {
                    listen 127.0.0.1:%s reuseport;
                    location / { %s }
                  }
                }
                """.formatted(user, workers, http, port, location));
        Child process =
                Child.start(dir, Map.of(), List.of("nginx", "-p", dir.toString(), "-e", "stderr", "-c", "nginx.conf"));
        var nginx = new Nginx(process, Api.at(port));
        process.awaitReady(() -> nginx.api.answers("/v1/config"));
        return nginx;
    }

    @Override
    public void close() {
        process.close();
    }
}
