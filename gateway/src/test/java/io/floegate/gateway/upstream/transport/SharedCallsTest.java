package io.floegate.gateway.upstream.transport;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SharedCallsTest {
    private final Vertx vertx = Vertx.vertx(new VertxOptions().setEventLoopPoolSize(1));
    private final Context loop = vertx.getOrCreateContext();
    private final SharedCalls<String, Integer> calls = new SharedCalls<>(vertx);
    private final List<Promise<Integer>> sent = new CopyOnWriteArrayList<>();

    @AfterEach
    void stop() {
        vertx.close().await();
    }

    @Test
    void thoseWhoComeWhileACallIsOutShareTheNextOne() {
        List<Integer> answers = onLoop(() -> {
            List<Future<Integer>> asked = List.of(join("a"), join("a"), join("a"), join("b"));
            sent.get(0).complete(1);
            Future<Integer> late = join("a");
            sent.get(1).complete(2);
            sent.get(2).complete(3);
            sent.get(3).complete(4);
            return Stream.concat(asked.stream(), Stream.of(late))
                    .map(Future::result)
                    .toList();
        });

        assertThat(answers).containsExactly(1, 3, 3, 2, 4);
    }

    @Test
    void aFailureReachesOnlyThoseWhoSharedThatCall() {
        List<Boolean> failed = onLoop(() -> {
            List<Future<Integer>> asked = List.of(join("a"), join("a"));
            sent.get(0).fail("lost");
            sent.get(1).complete(1);
            return asked.stream().map(Future::failed).toList();
        });

        assertThat(failed).containsExactly(true, false);
    }

    @Test
    void aCallThatHangsDoesNotHoldTheNextOneBack() {
        onLoop(() -> List.of(join("a"), join("a")));

        await().until(() -> sent.size() == 2);
    }

    private Future<Integer> join(String key) {
        return calls.join(key, () -> {
            sent.add(Promise.promise());
            return sent.get(sent.size() - 1).future();
        });
    }

    private <T> T onLoop(Supplier<T> work) {
        return CompletableFuture.supplyAsync(work, task -> loop.runOnContext(now -> task.run()))
                .join();
    }
}
