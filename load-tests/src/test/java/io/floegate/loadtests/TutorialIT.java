package io.floegate.loadtests;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.loadtests.harness.Api;
import io.floegate.loadtests.harness.Child;
import io.floegate.loadtests.harness.Product;
import io.floegate.loadtests.programs.Nessie;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * Types the tutorial's {@code sh} blocks into one shell, with free ports in place of the usual ones. A {@code text} block
 * after one is what it must print: those lines, in that order, where "…" stands for anything. In place of the
 * tutorial's first step, which only downloads, the programs are those of {@code .ci/programs}.
 */
@Tag("programs")
class TutorialIT {
    private static final Pattern STEP = Pattern.compile("(?ms)^```sh\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?");
    private static final List<String> PORTS = List.of("8181", "9000", "19120", "19121");
    private static final String NEXT_STEP = "=== next step ===";

    /** Any command that fails ends the script, and the servers end with the script. */
    private static final String PRELUDE = """
            set -e -o pipefail
            trap 'jobs -p | xargs -r kill; wait' EXIT
            exec 2>&1
            """;

    @Test
    void everyStepPrintsWhatTheTutorialShows() throws Exception {
        List<MatchResult> steps = STEP.matcher(
                        withFreePorts(Files.readString(Product.home().resolve("docs/tutorial.md"))))
                .results()
                .toList();
        String script = steps.stream().map(step -> step.group(1)).collect(joining("echo '" + NEXT_STEP + "'\n"));
        Path dir = Product.newDirectory("tutorial");

        List<String> printed;
        try (Child shell = Child.start(dir, install(dir), List.of("bash", "-c", PRELUDE + script))) {
            printed = List.of(shell.output(Duration.ofMinutes(5)).split(NEXT_STEP, -1));
        }

        assertThat(steps).filteredOn(step -> step.group(2) != null).hasSizeGreaterThan(5);
        assertThat(printed).hasSameSizeAs(steps);
        for (int i = 0; i < steps.size(); i++) {
            if (steps.get(i).group(2) != null) {
                assertThat(printed.get(i))
                        .as(steps.get(i).group(1))
                        .containsPattern(linesLike(steps.get(i).group(2)));
            }
        }
    }

    /** Leaves the directory as the first step does, and gives the shell's environment. */
    private static Map<String, String> install(Path dir) throws IOException {
        Path bin = Files.createDirectory(dir.resolve("bin"));
        Files.createSymbolicLink(bin.resolve("floegate"), Path.of(Product.launcher()));
        Files.createSymbolicLink(bin.resolve("java"), Path.of(Nessie.java()));
        Files.createSymbolicLink(
                dir.resolve("nessie-quarkus-runner.jar"),
                Path.of("target/programs/nessie-quarkus-runner.jar").toAbsolutePath());
        return Map.of("PATH", bin + ":" + System.getenv("PATH"), "JAVA_HOME", System.getProperty("java.home"));
    }

    private static String withFreePorts(String page) throws IOException {
        var taken = new HashSet<Integer>();
        String result = page;
        for (String usual : PORTS) {
            int free;
            do {
                free = Api.freePort();
            } while (!taken.add(free));
            result = result.replaceAll("\\b" + usual + "\\b", String.valueOf(free));
        }
        return result;
    }

    /** The widths of a table's columns may differ, and other lines may come in between. */
    private static Pattern linesLike(String shown) {
        return Pattern.compile(shown.lines()
                .map(line -> Stream.of(line.strip().split(" +"))
                        .map(word -> Pattern.quote(word).replace("…", "\\E.*\\Q"))
                        .collect(joining(" +", "^ *", " *$")))
                .collect(joining("(?s:.*?)", "(?m)", "")));
    }
}
