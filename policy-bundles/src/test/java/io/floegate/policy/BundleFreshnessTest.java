package io.floegate.policy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BundleFreshnessTest {
    @Test
    void theCheckedInBundleWasBuiltFromTheseSources() throws IOException {
        var sources = new ByteArrayOutputStream();
        try (Stream<Path> files = Files.walk(Path.of("src/main/rego"))) {
            for (Path file : files.filter(path -> path.toString().endsWith(".rego"))
                    .sorted(Comparator.comparing(Path::toString))
                    .toList()) {
                sources.writeBytes(Files.readAllBytes(file));
            }
        }
        String manifest = new String(PolicyBundle.builtIn().file(".manifest").orElseThrow(), UTF_8);

        assertThat(manifest)
                .as("The bundle is older than its sources. Run: policy-bundles/bundle build")
                .contains("sources-sha256:" + PolicyBundle.sha256(sources.toByteArray()));
    }

    @Test
    @Tag("programs")
    void buildingAgainGivesTheSameBytes(@TempDir Path dir) throws Exception {
        run("./bundle", "build", dir.toString());

        assertThat(PolicyBundle.of(Files.readAllBytes(dir.resolve("bundle.tar.gz"))))
                .isEqualTo(PolicyBundle.builtIn());
    }

    @Test
    @Tag("programs")
    void theRegoTestsAndTheLinterPass() throws Exception {
        assertThat(run("./bundle", "check")).contains("PASS", "No violations found");
    }

    private static String run(String... command) throws Exception {
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
        return output;
    }
}
