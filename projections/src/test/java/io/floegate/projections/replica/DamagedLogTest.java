package io.floegate.projections.replica;

import static io.floegate.projections.replica.TestRealm.KEY;
import static io.floegate.projections.replica.TestRealm.grantsIn;
import static io.floegate.projections.replica.TestRealm.newDirectory;
import static io.floegate.projections.replica.TestRealm.newGrant;
import static io.floegate.projections.replica.TestRealm.write;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.floegate.eventlog.chain.AccessEncoder;
import io.floegate.eventlog.chain.ChainHead;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.AccessEvent.Granted;
import io.floegate.eventlog.event.AccessEvent.RealmCreated;
import io.floegate.eventlog.event.Change;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.kafka.LogUnavailableException;
import io.floegate.eventlog.kafka.Topic;
import io.floegate.eventlog.seal.Envelope;
import io.floegate.eventlog.seal.RealmKey;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class DamagedLogTest {
    private static final RealmKey NEW_KEY = RealmKey.of("the second key of this test realm, 32+");

    private final TestRealm realm = new TestRealm();

    @AfterEach
    void stopNodes() {
        realm.close();
    }

    @Test
    void forgedAndKeylessRecordsAreCountedAndStopNobody() {
        Replica running = realm.founder();
        byte[] genuine = grantAfter(realm.head());
        realm.inject(
                "key",
                new String(genuine, UTF_8).replace("READ_DATA", "WRITE_DATA").getBytes(UTF_8));
        realm.inject("key", "not even JSON".getBytes(UTF_8));
        realm.inject("key", null);
        realm.inject(null, genuine);

        for (Replica node : List.of(running, realm.node())) {
            assertThat(node.caughtUp().join().revision()).isEqualTo(1);
            assertThat(node.skippedRecords()).isEqualTo(4);
            assertThat(node.problem()).isEmpty();
        }
        write(running, new Granted(newGrant())).join();
        assertThat(grantsIn(running.state())).hasSize(1);
    }

    @Test
    void aTransactionMarkerAtTheEndStopsNobody() {
        Replica running = realm.founder();
        Map<String, Object> config =
                Map.of("bootstrap.servers", realm.settings.bootstrapServers(), "transactional.id", "stranger");
        try (var producer = new KafkaProducer<>(config, new StringSerializer(), new StringSerializer())) {
            producer.initTransactions();
            producer.beginTransaction();
            var unused = producer.send(new ProducerRecord<>(realm.settings.nameOf(Topic.ACCESS), "key", "junk"));
            producer.commitTransaction();
        }

        assertThat(realm.node().problem()).isEmpty();
        assertThat(running.caughtUp().join().revision()).isEqualTo(1);
    }

    @Test
    void aGapMakesTheNodeUnready() {
        Replica node = realm.founder(Duration.ofHours(1));
        ChainHead head = realm.head();
        realm.inject("key", grantAfter(new ChainHead(2, head.digest(), head.time(), head.keys())));

        assertStopped(node, "offset 1", "revision 2 is missing");
        assertStopped(realm.node(), "offset 1", "revision 2 is missing");
    }

    @Test
    void anUnknownEventTypeMakesTheNodeUnready() {
        Replica node = realm.founder(Duration.ofHours(1));
        byte[] body = realm.settings
                .open(Topic.ACCESS, Envelope.parse(grantAfter(realm.head())).orElseThrow())
                .orElseThrow();
        byte[] newer = new String(body, UTF_8)
                .replace("\"granted\"", "\"from-the-future\"")
                .getBytes(UTF_8);
        realm.inject("key", realm.settings.seal(KEY, Topic.ACCESS, newer));

        assertStopped(node, "offset 1", "from-the-future");
    }

    @Test
    void aWrongRealmKeyIsNamedAndNeverLeadsToASecondGenesis() {
        realm.founder();
        Replica stranger = realm.node(realm.withKeys(NEW_KEY), newDirectory());

        assertStopped(stranger, "offset 0", "Start it with the key that the realm was created with");
        assertThat(realm.storedValues()).hasSize(1);
    }

    @Test
    void aLogWhoseRecordsWereDeletedIsNotTakenForANewOne() throws Exception {
        realm.founder().close();
        try (Admin admin =
                Admin.create(Map.<String, Object>of("bootstrap.servers", realm.settings.bootstrapServers()))) {
            var partition = new TopicPartition(realm.settings.nameOf(Topic.ACCESS), 0);
            admin.deleteRecords(Map.of(partition, RecordsToDelete.beforeOffset(1)))
                    .all()
                    .get();
        }

        assertStopped(realm.node(), "genesis record is missing", "offset 1");
    }

    @Test
    void aNodeThatHasSeenAHeadRefusesAShorterLogOrAnotherOne() throws Exception {
        Path stateDir = newDirectory();
        Replica founder = realm.founder();
        write(founder, new Granted(newGrant())).join();
        founder.close();
        realm.node(realm.settings, stateDir).close();
        byte[] genesis = realm.storedValues().get(0);
        try (Admin admin =
                Admin.create(Map.<String, Object>of("bootstrap.servers", realm.settings.bootstrapServers()))) {
            String topic = realm.settings.nameOf(Topic.ACCESS);
            admin.deleteTopics(List.of(topic)).all().get();
            await().until(() -> !admin.listTopics().names().get().contains(topic));
        }
        Replica forgetful = realm.node();
        realm.inject("key", genesis);

        Replica remembering = realm.node(realm.settings, stateDir);
        assertStopped(remembering, "ends at revision 1", "has seen revision 2");

        write(forgetful, new Granted(newGrant())).join();
        assertStopped(remembering, "revision 2 is not the one");
    }

    @Test
    void aNewKeyIsAnnouncedBeforeItIsUsedAndARetiredOneSealsNothingMore() {
        Replica lacking = realm.founder();
        Replica prepared = realm.node(realm.withKeys(KEY, NEW_KEY), newDirectory());
        LogSettings rotated = realm.withKeys(NEW_KEY, KEY);
        Replica renewed = realm.node(rotated, newDirectory());
        await().until(() -> renewed.problem().isEmpty());
        write(renewed, new Granted(newGrant())).join();
        write(prepared, new Granted(newGrant())).join();

        assertStopped(lacking, "offset 1", "announces the key " + NEW_KEY.id());
        assertThat(realm.storedValues())
                .extracting(value -> Envelope.parse(value).orElseThrow().keyId())
                .containsExactly(KEY.id(), KEY.id(), NEW_KEY.id(), KEY.id());

        TestRealm.write(renewed, new AccessEvent.KeyRetired(KEY.id())).join();
        realm.inject("key", realm.settings.seal(KEY, Topic.ACCESS, "{\"v\":1,\"revision\":6}".getBytes(UTF_8)));

        assertThatThrownBy(prepared.caughtUp()::join).hasMessageContaining("is retired");
        Replica restarted = realm.node(rotated, newDirectory());
        assertThat(restarted.problem()).isEmpty();
        assertThat(restarted.skippedRecords()).isEqualTo(1);
        assertThat(grantsIn(restarted.state())).hasSize(2);
    }

    private byte[] grantAfter(ChainHead head) {
        List<Change> changes = List.of(Change.byGateway(List.of(new Granted(newGrant()))));
        return new AccessEncoder(realm.settings)
                .encode(head, Instant.now(), changes)
                .chained();
    }

    private static void assertStopped(Replica node, String... words) {
        assertThatThrownBy(node.caughtUp()::join).hasCauseInstanceOf(LogUnavailableException.class);
        assertThat(node.problem().orElseThrow()).contains(words);
        assertThat(node.current()).isNull();
        assertThatThrownBy(write(node, new RealmCreated("again", Duration.ZERO))::join)
                .hasCauseInstanceOf(LogUnavailableException.class);
    }
}
