package io.floegate.loadtests.inprocess;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("programs")
class AuditBenchmarkIT {
    @Test
    void aSmallRunFindsTheWholeHistoryAndReplaysEveryDecision() throws Exception {
        var printed = new ByteArrayOutputStream();

        var result = new AuditBenchmark(1000, 5, 1).run(new PrintStream(printed, true, UTF_8));

        assertThat(result.replay().decisions()).isEqualTo(550);
        assertThat(result.replay().differences()).isZero();
        assertThat(result.indexBytes()).isPositive();
        assertThat(printed.toString(UTF_8)).contains("History of 5 commits");
    }
}
