package io.floegate.projections.replica;

import static io.floegate.projections.replica.TestRealm.grantsIn;
import static io.floegate.projections.replica.TestRealm.newGrant;
import static io.floegate.projections.replica.TestRealm.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.floegate.eventlog.broker.EmbeddedBroker;
import io.floegate.eventlog.event.AccessEvent.Granted;
import io.floegate.eventlog.event.AccessEvent.RealmCreated;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.kafka.LogUnavailableException;
import io.floegate.eventlog.kafka.UnknownOutcomeException;
import io.floegate.eventlog.model.Grant;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.consumer.ConsumerInterceptor;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;

@SuppressWarnings("try") // Closing early is the point.
class BrokerOutageTest {
    @Test
    void aNodeRefusesWhileTheBrokerIsAwayAndRecoversWhenItIsBack() {
        Path dir = TestRealm.newDirectory();
        EmbeddedBroker broker = EmbeddedBroker.start(dir, 0);
        try (broker;
                var realm = new TestRealm(broker.bootstrapServers())) {
            Replica node = realm.node(withFaults(realm.settings), TestRealm.newDirectory());
            write(node, new RealmCreated("acme", Duration.ofMillis(200))).join();
            Grant before = newGrant();
            write(node, new Granted(before)).join();

            BeforeSend.FAULT.set(broker::close);
            CompletableFuture<?> caughtInFlight = write(node, new Granted(newGrant()));

            assertThatThrownBy(caughtInFlight::join).hasCauseInstanceOf(UnknownOutcomeException.class);
            CompletableFuture<?> neverSent = write(node, new Granted(newGrant()));
            assertThatThrownBy(node.caughtUp()::join).hasCauseInstanceOf(LogUnavailableException.class);
            assertThatThrownBy(neverSent::join).hasCauseInstanceOf(LogUnavailableException.class);
            assertThat(node.current()).isNull();
            assertThat(node.problem()).isPresent();

            try (var back = EmbeddedBroker.start(dir, broker.port())) {
                assertThat(back.bootstrapServers()).isEqualTo(broker.bootstrapServers());
                await().atMost(Duration.ofMinutes(1)).until(() -> node.problem().isEmpty());
                Grant after = newGrant();
                write(node, new Granted(after)).join();

                assertThat(grantsIn(node.state())).containsExactlyInAnyOrder(before, after);
                assertThat(realm.node().state()).isEqualTo(node.state());
                realm.close();
            }
        }
    }

    private static LogSettings withFaults(LogSettings plain) {
        Map<String, String> properties = Map.of("interceptor.classes", BeforeSend.class.getName());
        return new LogSettings(plain.realm(), plain.bootstrapServers(), properties, plain.key(), List.of());
    }

    /** Runs a fault at the moment of a send. Kafka makes the instances, for consumers too, since both get the property. */
    public static final class BeforeSend
            implements ProducerInterceptor<byte[], byte[]>, ConsumerInterceptor<byte[], byte[]> {
        static final AtomicReference<Runnable> FAULT = new AtomicReference<>(() -> {});

        @Override
        public ProducerRecord<byte[], byte[]> onSend(ProducerRecord<byte[], byte[]> record) {
            FAULT.getAndSet(() -> {}).run();
            return record;
        }

        @Override
        public ConsumerRecords<byte[], byte[]> onConsume(ConsumerRecords<byte[], byte[]> records) {
            return records;
        }

        @Override
        public void onCommit(Map<TopicPartition, OffsetAndMetadata> offsets) {}

        @Override
        public void configure(Map<String, ?> config) {}

        @Override
        public void close() {}
    }
}
