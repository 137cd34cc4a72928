package io.floegate.gateway.contract;

import io.floegate.gateway.harness.Rig;
import java.util.Map;
import org.testcontainers.junit.jupiter.Container;
import org.testcontainers.junit.jupiter.Testcontainers;
import org.testcontainers.kafka.KafkaContainer;

/** The contract, with the log on Kafka's own image. */
@Testcontainers(disabledWithoutDocker = true)
class KafkaImageTest extends UpstreamContract {
    @Container
    private static final KafkaContainer KAFKA =
            new KafkaContainer("apache/kafka:4.1.1").withCreateContainerCmdModifier(Loopback::only);

    @Override
    void connect(Rig.Settings settings) {
        ReferenceModelTest.play(settings.tap());
        settings.node().put("kafka", Map.of("bootstrap-servers", KAFKA.getBootstrapServers()));
    }
}
