package io.floegate.eventlog.broker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.kafka.Topic;
import io.floegate.eventlog.kafka.Topics;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class EmbeddedBrokerTest {
    @Test
    void itKeepsItsDirectoryToItselfAndComesBackOnAnotherPort() throws IOException {
        Path dir = TestBroker.newDirectory();
        int firstPort;
        try (var broker = EmbeddedBroker.start(dir, 0)) {
            firstPort = broker.port();
            var settings = new LogSettings("acme", broker.bootstrapServers(), TestBroker.KEY);
            Topics.ensure(settings);
            TestBroker.send(settings, Topic.ACCESS, 0, new byte[] {1}, new byte[] {42});

            assertThatThrownBy(() -> EmbeddedBroker.start(dir, 0)).hasMessageContainingAll(dir.toString(), "in use");
        }
        try (var taken = new ServerSocket(firstPort, 1, InetAddress.getLoopbackAddress())) {
            assertThatThrownBy(() -> EmbeddedBroker.start(dir, taken.getLocalPort()))
                    .hasMessageContaining("port " + firstPort + " is not free");

            try (var broker = EmbeddedBroker.start(dir, 0)) {
                var settings = new LogSettings("acme", broker.bootstrapServers(), TestBroker.KEY);
                assertThat(TestBroker.stored(settings, Topic.ACCESS))
                        .singleElement()
                        .satisfies(record -> assertThat(record.value()).containsExactly(42));
            }
        }
    }
}
