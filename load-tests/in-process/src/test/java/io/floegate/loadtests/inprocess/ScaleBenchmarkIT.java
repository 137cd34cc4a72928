package io.floegate.loadtests.inprocess;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.broker.EmbeddedBroker;
import io.floegate.loadtests.harness.Product;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("programs")
class ScaleBenchmarkIT {
    @Test
    void aSmallRealmStartsFromItsLogAndAllowsWhatItGranted() throws Exception {
        Path dir = Product.newDirectory("scale");
        try (EmbeddedBroker broker = EmbeddedBroker.start(dir.resolve("kafka"), 0)) {
            var realm = new ScaledRealm(dir, broker, 2000, 10_000);

            ScaledRealm.Costs costs = realm.measure();

            assertThat(costs.events()).isEqualTo(200 + 20 * 105 + 10_000);
            assertThat(costs.heapMib()).isPositive();
            assertThat(realm.state().bindings().byId()).hasSize(200);
        }
    }
}
