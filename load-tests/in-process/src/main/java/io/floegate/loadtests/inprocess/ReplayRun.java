package io.floegate.loadtests.inprocess;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.loadtests.harness.Api;
import io.floegate.loadtests.harness.Child;
import io.floegate.loadtests.harness.Product;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/**
 * What came of {@code floegate audit replay} on an archive, with its seals checked, in a 512 MiB heap.
 *
 * @param cpuSeconds of the whole process: its start, its compilers and its garbage collector too
 */
record ReplayRun(
        long decisions, long differences, long flaws, long progressLines, double wallSeconds, double cpuSeconds) {
    private static final Pattern TIMES = Pattern.compile("took (\\S+) (\\S+) (\\S+)");

    static ReplayRun of(Path dir, Path archive, String key) throws IOException, InterruptedException {
        // Only a parent can tell the CPU time of a process that has ended, and Java does not pass it on.
        List<String> command = List.of(
                "bash",
                "-c",
                "TIMEFORMAT='took %R %U %S'; time \"$@\"",
                "replay",
                Product.launcher(),
                "audit",
                "replay",
                "--archive",
                archive.toString(),
                "--json");
        Map<String, String> environment = Map.of(
                "JAVA_HOME",
                System.getProperty("java.home"),
                "FLOEGATE_KEY",
                key,
                "LC_NUMERIC",
                "C",
                "JAVA_OPTS",
                System.getenv().getOrDefault("JAVA_OPTS", "") + " -Xmx512m");
        try (Child replay = Child.start(dir, environment, command)) {
            JsonNode result = Api.parse(replay.output(Duration.ofMinutes(30)));
            String errors = replay.errors();
            MatchResult times = TIMES.matcher(errors).results().findFirst().orElseThrow();
            return new ReplayRun(
                    result.required("decisions").asLong(),
                    result.required("different-decisions").asLong(),
                    result.required("skipped-records").asLong()
                            + result.required("chain-breaks").asLong(),
                    errors.lines().filter(line -> line.endsWith("% of the log")).count(),
                    Double.parseDouble(times.group(1)),
                    Double.parseDouble(times.group(2)) + Double.parseDouble(times.group(3)));
        }
    }
}
