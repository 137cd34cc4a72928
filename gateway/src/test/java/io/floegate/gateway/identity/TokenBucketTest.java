package io.floegate.gateway.identity;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.gateway.config.LimitsConfig;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class TokenBucketTest {
    private static final long NOW = TimeUnit.DAYS.toNanos(20_000);

    private final TokenBucket bucket = new TokenBucket(100, Duration.ofSeconds(2));

    private long takenAt(Duration later) {
        return IntStream.range(0, 10_000)
                .parallel()
                .filter(i -> bucket.take(NOW + later.toNanos()))
                .count();
    }

    @Test
    void itGivesTheBurstAndThenTheRateHoweverOftenItIsAsked() {
        assertThat(takenAt(Duration.ZERO)).isEqualTo(200);
        assertThat(takenAt(Duration.ofMillis(500))).isEqualTo(50);
        assertThat(takenAt(Duration.ofDays(1))).isEqualTo(200);
    }

    @Test
    void aClockThatIsSetBackLocksNobodyOut() {
        assertThat(takenAt(Duration.ZERO)).isEqualTo(200);
        assertThat(takenAt(Duration.ofHours(-1))).isEqualTo(200);
    }

    @Test
    void anUnlimitedOneNeverRefuses() {
        var unlimited = new TokenBucket(LimitsConfig.UNLIMITED, Duration.ofSeconds(1));
        assertThat(IntStream.range(0, 100_000).allMatch(i -> unlimited.take(NOW)))
                .isTrue();
    }
}
