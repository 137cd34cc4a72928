package io.floegate.gateway.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.floegate.eventlog.model.Id;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;

class FairExecutorTest {
    @Test
    void aPrincipalWithAFullQueueIsRefusedAndDelaysAnotherByOneTask() {
        var turns = new FairExecutor("test");
        var noisy = turns.of(Id.random());
        var began = new CompletableFuture<Void>();
        var release = new CompletableFuture<Void>();
        var order = new CopyOnWriteArrayList<String>();
        noisy.execute(() -> {
            began.complete(null);
            release.join();
        });
        began.join();
        for (int i = 0; i < FairExecutor.WAITING_FOR_EACH; i++) {
            noisy.execute(() -> order.add("noisy"));
        }

        assertThatThrownBy(() -> noisy.execute(() -> order.add("refused")))
                .hasMessageContaining("Too many audit queries");
        turns.of(Id.random()).execute(() -> order.add("quiet"));
        release.complete(null);

        await().until(() -> order.size() == FairExecutor.WAITING_FOR_EACH + 1);
        assertThat(order).startsWith("noisy", "quiet", "noisy");
    }
}
