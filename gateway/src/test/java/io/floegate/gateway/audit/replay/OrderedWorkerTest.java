package io.floegate.gateway.audit.replay;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class OrderedWorkerTest {
    @Test
    void everyTaskRunsInOrder() {
        List<Integer> numbers = IntStream.range(0, 1000).boxed().toList();
        var seen = new ArrayList<Integer>();
        try (var handoff = new OrderedWorker("test")) {
            numbers.forEach(number -> handoff.execute(() -> seen.add(number)));
            handoff.finish();
        }
        assertThat(seen).isEqualTo(numbers);
    }

    @Test
    void aFailureReachesTheProducer() {
        var failure = new IllegalStateException("broken");
        try (var handoff = new OrderedWorker("test")) {
            handoff.execute(() -> {
                throw failure;
            });
            assertThatThrownBy(handoff::finish).isSameAs(failure);
        }
    }
}
