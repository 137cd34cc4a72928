package io.floegate.loadtests.harness;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;

/** A process that does not outlive this JVM. Its output goes to files, so that it can never block on a pipe. */
public final class Child implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(2);

    private final String name;
    private final Process process;
    private final Path out;
    private final Path err;
    private final Thread reaper = new Thread(this::kill);

    private Child(String name, Process process, Path out, Path err) {
        this.name = name;
        this.process = process;
        this.out = out;
        this.err = err;
        Runtime.getRuntime().addShutdownHook(reaper);
    }

    public static Child start(Path dir, Map<String, String> environment, List<String> command) throws IOException {
        String name = Path.of(command.get(0)).toFile().getName();
        Path out = Files.createTempFile(dir, name + "-", ".out");
        Path err = Path.of(out + ".err");
        var builder = new ProcessBuilder(command)
                .directory(dir.toFile())
                .redirectOutput(out.toFile())
                .redirectError(err.toFile());
        builder.environment().putAll(environment);
        try {
            return new Child(name, builder.start(), out, err);
        } catch (IOException e) {
            throw new IOException(name + " cannot be started: is it installed, and on the PATH?", e);
        }
    }

    /** A program of the JDK that runs this, such as {@code java}. */
    public static String jdkTool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    /** Runs a command that must succeed, and gives its standard output. */
    public static String run(Path dir, Map<String, String> environment, List<String> command)
            throws IOException, InterruptedException {
        try (Child child = start(dir, environment, command)) {
            return child.output(PATIENCE);
        }
    }

    /** Waits for it to succeed, and gives its standard output. */
    public String output(Duration patience) throws IOException, InterruptedException {
        return output(patience, Set.of(0));
    }

    /** Waits for it to end with one of these statuses, and gives its standard output. */
    public String output(Duration patience, Set<Integer> statuses) throws IOException, InterruptedException {
        if (!process.waitFor(patience.toSeconds(), TimeUnit.SECONDS) || !statuses.contains(process.exitValue())) {
            throw failure("failed");
        }
        return Files.readString(out);
    }

    public long pid() {
        return process.pid();
    }

    /** Its standard error so far. */
    public String errors() throws IOException {
        return Files.readString(err);
    }

    /** Starts a server, and returns when it is ready. */
    public static Child serve(Path dir, Map<String, String> environment, List<String> command, BooleanSupplier ready)
            throws IOException, InterruptedException {
        Child child = start(dir, environment, command);
        try {
            child.awaitReady(ready);
            return child;
        } catch (IOException | InterruptedException | RuntimeException e) {
            child.close();
            throw e;
        }
    }

    public void awaitReady(BooleanSupplier ready) throws IOException, InterruptedException {
        awaitReady(ready, PATIENCE);
    }

    public void awaitReady(BooleanSupplier ready, Duration patience) throws IOException, InterruptedException {
        long deadline = System.nanoTime() + patience.toNanos();
        while (!ready.getAsBoolean()) {
            if (!process.isAlive() || System.nanoTime() - deadline > 0) {
                throw failure("did not become ready");
            }
            Thread.sleep(50);
        }
    }

    /** Of all its threads and its live descendants. */
    public Duration cpuTime() {
        return Stream.concat(Stream.of(process.toHandle()), process.descendants())
                .map(handle -> handle.info().totalCpuDuration().orElseThrow())
                .reduce(Duration.ZERO, Duration::plus);
    }

    /** As {@code kill -9}. */
    public void kill() {
        List<ProcessHandle> descendants = process.descendants().toList();
        process.destroyForcibly().onExit().join();
        descendants.forEach(ProcessHandle::destroyForcibly);
    }

    private IOException failure(String what) throws IOException {
        String output = new String(Files.readAllBytes(out), UTF_8) + new String(Files.readAllBytes(err), UTF_8);
        return new IOException(name + " " + what + ":\n" + output.substring(Math.max(0, output.length() - 4000)));
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().completeOnTimeout(process, 30, TimeUnit.SECONDS).join();
        kill();
        Runtime.getRuntime().removeShutdownHook(reaper);
    }
}
