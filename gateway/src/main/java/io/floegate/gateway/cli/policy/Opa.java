package io.floegate.gateway.cli.policy;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.floegate.gateway.cli.client.Failure;
import java.io.IOException;
import java.nio.file.Path;
import java.util.stream.Stream;

/** The {@code opa} program on the PATH, run in one directory. */
record Opa(Path directory) {
    /** Returns what it printed. If it fails, the message is the complaint and that. */
    String run(String complaint, String... arguments) throws IOException {
        Process process;
        try {
            process = new ProcessBuilder(Stream.concat(Stream.of("opa"), Stream.of(arguments))
                            .toList())
                    .directory(directory.toFile())
                    .redirectErrorStream(true)
                    .start();
        } catch (IOException e) {
            throw new Failure("Building Rego takes 'opa' on the PATH: install it, or give a built bundle");
        }
        try {
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.waitFor() != 0) {
                throw new Failure(complaint + ": "
                        + output.strip().replaceAll("-{20,}", "").replaceAll("\\s+", " "));
            }
            return output;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new Failure("Interrupted while waiting for opa");
        } finally {
            process.destroy();
        }
    }
}
