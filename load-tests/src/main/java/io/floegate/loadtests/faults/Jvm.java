package io.floegate.loadtests.faults;

import io.floegate.loadtests.harness.Child;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A Java process of the cluster, which can be killed, paused and started again. */
final class Jvm implements AutoCloseable {
    /** Seven JVMs share a small machine. */
    private static final List<String> THRIFTY =
            List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:+ExitOnOutOfMemoryError");

    private static final Duration PATIENCE = Duration.ofMinutes(5);

    private final String name;
    private final Path dir;
    private final Map<String, String> environment;
    private final List<String> arguments;
    private Child child;
    private boolean paused;

    Jvm(String name, Path dir, Map<String, String> environment, List<String> arguments) throws IOException {
        this.name = name;
        this.dir = dir;
        this.environment = environment;
        this.arguments = arguments;
        this.child = Child.start(dir, environment, command(arguments));
    }

    static List<String> command(List<String> arguments) {
        return Stream.of(List.of(Child.jdkTool("java")), THRIFTY, arguments)
                .flatMap(List::stream)
                .toList();
    }

    String name() {
        return name;
    }

    long pid() {
        return child.pid();
    }

    void awaitReady(BooleanSupplier ready) throws IOException, InterruptedException {
        child.awaitReady(ready, PATIENCE);
    }

    void kill() {
        child.kill();
    }

    /** Sends SIGTERM, and waits for the end. */
    void terminate() {
        child.close();
    }

    void startAgain() throws IOException {
        child.close();
        child = Child.start(dir, environment, command(arguments));
    }

    void setPaused(boolean wanted) throws IOException, InterruptedException {
        if (paused != wanted) {
            Child.run(dir, Map.of(), List.of("sh", "-c", (wanted ? "kill -STOP " : "kill -CONT ") + pid()));
            paused = wanted;
        }
    }

    /** The histogram collects all garbage first, and ends with the total of what is left. */
    long liveHeapBytes() throws IOException, InterruptedException {
        String histogram =
                Child.run(dir, Map.of(), List.of(Child.jdkTool("jcmd"), String.valueOf(pid()), "GC.class_histogram"));
        return number(histogram, "(?m)^Total +\\d+ +(\\d+)");
    }

    long residentBytes() throws IOException {
        return 1024 * number(Files.readString(Path.of("/proc/" + pid() + "/status")), "VmRSS:\\s+(\\d+) kB");
    }

    private static long number(String text, String pattern) {
        return Long.parseLong(Pattern.compile(pattern)
                .matcher(text)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1));
    }

    @Override
    public void close() {
        child.kill();
        child.close();
    }
}
