package io.floegate.loadtests.benchmark;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.loadtests.harness.Api;
import io.floegate.loadtests.harness.Child;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** A list of requests that wrk sends to one proxy, over and over, as fast as they are answered. */
final class Load {
    static final int CONNECTIONS = 64;

    private final Path dir;
    private final String url;
    private final Child proxy;

    /** @param requests each a path, a space and a bearer token */
    Load(Path parent, String url, Child proxy, List<String> requests) throws IOException {
        this.dir = Files.createTempDirectory(parent, "wrk-");
        this.url = url;
        this.proxy = proxy;
        Files.write(dir.resolve("requests"), requests);
        try (InputStream script = Objects.requireNonNull(Load.class.getResourceAsStream("loads.lua"))) {
            Files.copy(script, dir.resolve("loads.lua"));
        }
    }

    /** Mostly on one connection: under full load, a small machine has no core left for the JIT compiler to finish on. */
    void warmUp(int seconds) throws IOException, InterruptedException {
        int atFullLoad = Math.max(1, seconds / 6);
        run(CONNECTIONS, atFullLoad);
        run(1, Math.max(1, seconds - 2 * atFullLoad));
        run(CONNECTIONS, atFullLoad);
    }

    Sample run(int seconds) throws IOException, InterruptedException {
        return run(CONNECTIONS, seconds);
    }

    /** Fails if any request does, since errors are cheap and would flatter the result. */
    private Sample run(int connections, int seconds) throws IOException, InterruptedException {
        Duration cpuBefore = proxy.cpuTime();
        String output = Child.run(
                dir,
                Map.of(),
                List.of(
                        "wrk",
                        "-t1",
                        "-c" + connections,
                        "-d" + seconds + "s",
                        "--timeout",
                        "30s",
                        "-s",
                        "loads.lua",
                        url,
                        "--",
                        "requests"));
        Duration cpu = proxy.cpuTime().minus(cpuBefore);
        JsonNode summary = Api.parse(output.substring(output.lastIndexOf('{')));
        if (summary.required("errors").asLong() > 0) {
            throw new IOException("Requests to " + url + " failed:\n" + output);
        }
        return new Sample(
                summary.required("requests").asLong(),
                Duration.of(summary.required("micros").asLong(), ChronoUnit.MICROS),
                cpu);
    }
}
