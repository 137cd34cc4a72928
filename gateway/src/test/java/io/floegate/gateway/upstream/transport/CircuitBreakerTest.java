package io.floegate.gateway.upstream.transport;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.floegate.gateway.harness.Client;
import io.floegate.gateway.harness.Rig;
import io.floegate.gateway.http.Outage;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.net.http.HttpClient;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CircuitBreakerTest {
    @Test
    void anUpstreamThatKeepsFailingIsLeftAloneAndTriedOnceASecondThoughATrialHangs() {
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

        await().until(() -> breaker.guard(() -> succeededFuture("back")).succeeded());
        assertThat(breaker.guard(() -> succeededFuture("again")).result()).isEqualTo("again");
    }

    @Test
    void olderRequestsThatKeepFailingDoNotPutTheTrialOff() {
        var breaker = new CircuitBreaker("prod");
        Queue<Promise<String>> older =
                Stream.generate(Promise::<String>promise).limit(1000).collect(Collectors.toCollection(ArrayDeque::new));
        older.forEach(request -> breaker.guard(request::future));
        IntStream.range(0, CircuitBreaker.FAILURES_TO_OPEN)
                .forEach(i -> older.remove().fail("timed out"));

        await().until(() -> {
            older.remove().fail("timed out");
            return breaker.guard(() -> succeededFuture("back")).succeeded();
        });
    }

    @Test
    void oneAnswerEndsThePauseOnEveryConnection() {
        try (Rig rig = Rig.start(settings -> {})) {
            String token = rig.root().token();
            // New connections go to the event loops in turn.
            List<Client> clients = Stream.generate(() -> new Client(
                            rig.url(),
                            Map.of(),
                            HttpClient.newBuilder()
                                    .version(HttpClient.Version.HTTP_1_1)
                                    .build()))
                    .limit(4)
                    .map(client -> client.bearing(token).under("/v1/" + Rig.CATALOG))
                    .toList();
            rig.tap().on(".*", request -> null);
            for (Client client : clients) {
                await().pollDelay(Duration.ZERO)
                        .pollInterval(Duration.ofMillis(1))
                        .until(() -> client.get("/namespaces").message().contains("paused"));
            }

            rig.tap().reset();
            await().until(() -> clients.get(0).get("/namespaces").status() == 200);

            assertThat(Stream.of(1, 2, 3)
                            .flatMap(round -> clients.stream())
                            .parallel()
                            .map(client -> client.get("/namespaces").status()))
                    .containsOnly(200);
        }
    }
}
