package io.floegate.loadtests.benchmark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("programs")
class TableLoadBenchmarkIT {
    @Test
    void aSmallRunHasEveryLoadAnsweredByBothProxies() throws Exception {
        var printed = new ByteArrayOutputStream();

        var result = new TableLoadBenchmark(4, 5, 3, 1, 2).run(new PrintStream(printed, true, UTF_8));

        assertThat(result.nginx().requests()).isPositive();
        assertThat(result.floegate().requests()).isPositive();
        assertThat(printed.toString(UTF_8)).contains("20 tables", "ratio");
    }
}
