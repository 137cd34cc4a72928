package io.floegate.policy;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class WatchdogTest {
    private final Watchdog watchdog = new Watchdog();

    @Test
    @Timeout(60)
    void workThatBurnsCpuIsInterruptedAndTheFlagIsCleared() {
        watchdog.begin(Duration.ofMillis(20));
        while (!Thread.currentThread().isInterrupted()) {
            Thread.onSpinWait();
        }
        watchdog.end();

        assertThat(watchdog.fired()).isTrue();
        assertThat(Thread.currentThread().isInterrupted()).isFalse();
    }

    @Test
    void aThreadThatGetsNoCpuIsLeftAlone() throws InterruptedException {
        watchdog.begin(Duration.ofMillis(50));
        Thread.sleep(500);
        watchdog.end();

        assertThat(watchdog.fired()).isFalse();
    }
}
