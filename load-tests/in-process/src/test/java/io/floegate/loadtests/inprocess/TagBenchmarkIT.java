package io.floegate.loadtests.inprocess;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("programs")
class TagBenchmarkIT {
    @Test
    void aSmallRunReachesAndLoadsTheTablesThatItsFiguresName() {
        var result = new TagBenchmark(2000, 1).run(new PrintStream(new ByteArrayOutputStream(), true, UTF_8));

        assertThat(result.edges()).isEqualTo(6000);
        assertThat(result.reached()).containsExactly(10, 10, 10, 10, 10, 10, 1000, 1000, 1000, 2000, 2000, 2000);
        assertThat(result.tagsOfLoaded())
                .map(List::toString)
                .containsExactly("[]", "[FINANCE]", "[FINANCE, PII.EMAIL]", "[FINANCE, PII.EMAIL]");
    }
}
