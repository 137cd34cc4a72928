package io.floegate.gateway.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class HandoffTest {
    @Test
    void everyTaskRunsInOrder() {
        List<Integer> numbers = IntStream.range(0, 1000).boxed().toList();
        var seen = new ArrayList<Integer>();
        try (var handoff = new Handoff("test")) {
            numbers.forEach(number -> handoff.execute(() -> seen.add(number)));
            handoff.finish();
        }
        assertThat(seen).isEqualTo(numbers);
    }

    @Test
    void aFailureReachesTheProducer() {
        var failure = new IllegalStateException("broken");
        try (var handoff = new Handoff("test")) {
            handoff.execute(() -> {
                throw failure;
            });
            assertThatThrownBy(handoff::finish).isSameAs(failure);
        }
    }
}
