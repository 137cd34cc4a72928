package io.floegate.gateway.upstream.transport;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.floegate.gateway.http.Outage;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CircuitBreakerTest {
    @Test
    void anUpstreamThatKeepsFailingIsLeftAloneAndTriedOneRequestAtATime() {
        var breaker = new CircuitBreaker("prod");
        var sent = new AtomicInteger();
        Promise<String> trial = Promise.promise();
        Supplier<Future<String>> hanging = () -> {
            sent.incrementAndGet();
            return trial.future();
        };
        IntStream.range(0, CircuitBreaker.FAILURES_TO_OPEN)
                .forEach(i -> breaker.guard(() -> failedFuture("no answer")));

        assertThat(breaker.guard(hanging).cause())
                .isInstanceOfSatisfying(
                        Outage.class,
                        outage -> assertThat(outage.safeToRepeat()).isTrue());
        await().until(() -> !breaker.guard(hanging).isComplete());
        assertThat(breaker.guard(hanging).failed()).isTrue();
        assertThat(sent).hasValue(1);

        trial.complete("back");
        assertThat(breaker.guard(() -> succeededFuture("again")).result()).isEqualTo("again");
    }
}
