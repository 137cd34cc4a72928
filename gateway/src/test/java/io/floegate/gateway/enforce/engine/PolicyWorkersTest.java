package io.floegate.gateway.enforce.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.floegate.eventlog.model.Id;
import io.floegate.gateway.http.Outage;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class PolicyWorkersTest {
    private final PolicyWorkers workers = new PolicyWorkers(2);
    private final Id slow = Id.random();

    @Test
    void aPrincipalsWorkWaitsOnlyBehindItsOwnAndOnlySoMuchOfIt() {
        var release = new CompletableFuture<String>();
        List<CompletableFuture<String>> held = Stream.generate(() -> workers.submit(slow, release::join))
                .limit(4097)
                .toList();

        assertThatThrownBy(() -> workers.submit(slow, () -> "one more").join())
                .isInstanceOfSatisfying(
                        Outage.class, outage -> assertThat(outage.status()).isEqualTo(429));
        assertThat(workers.submit(Id.random(), () -> "bystander").join()).isEqualTo("bystander");
        release.complete("done");
        assertThat(held).map(CompletableFuture::join).containsOnly("done");
    }

    @Test
    void workThatFailsGivesUpItsPlace() {
        assertThatThrownBy(
                        () -> workers.submit(slow, () -> Integer.parseInt("x")).join())
                .hasCauseInstanceOf(NumberFormatException.class);

        assertThat(workers.submit(slow, () -> "next").join()).isEqualTo("next");
    }
}
