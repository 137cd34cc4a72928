package io.floegate.eventlog.journal;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.floegate.eventlog.broker.EmbeddedBroker;
import io.floegate.eventlog.broker.TestBroker;
import io.floegate.eventlog.chain.AccessAppender;
import io.floegate.eventlog.chain.AccessChain;
import io.floegate.eventlog.chain.AccessEncoder;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.ActivityEvent;
import io.floegate.eventlog.event.Change;
import io.floegate.eventlog.event.EventJson;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.kafka.LogUnavailableException;
import io.floegate.eventlog.kafka.Topic;
import io.floegate.eventlog.kafka.Topics;
import io.floegate.eventlog.reader.LogReader;
import io.floegate.eventlog.reader.ReadReport;
import io.floegate.eventlog.seal.Digests;
import io.floegate.eventlog.seal.Envelope;
import io.floegate.eventlog.seal.RealmKey;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

class JournalTest {
    private static final ReadReport CLEAN = new ReadReport(0, 0);

    private record History(List<ActivityEvent> events, ReadReport report) {}

    @Test
    void eventsWithOneKeyComeBackInOrder() {
        LogSettings settings = founded(TestBroker.newRealm());
        List<ActivityEvent> events =
                IntStream.range(0, 200).mapToObj(i -> event("key-" + i % 10, i)).toList();
        try (Journal journal = Journal.open(settings, Clock.systemUTC())) {
            events.stream().map(journal::record).toList().forEach(CompletableFuture::join);

            History history = read(settings, Topic.ACTIVITY);
            assertThat(history.report()).isEqualTo(CLEAN);
            assertThat(history.events()).containsExactlyInAnyOrderElementsOf(events);
            assertThat(history.events().stream()
                            .filter(event -> event.key().equals("key-3"))
                            .map(ActivityEvent::time))
                    .isSorted();
        }
    }

    @Test
    void readsShareRecordsAndClosingWritesThemAndAnchorsEveryChain() {
        LogSettings settings = founded(TestBroker.newRealm());
        List<ActivityEvent> events =
                IntStream.range(0, 20_000).mapToObj(i -> event("reader", i)).toList();
        Journal journal = Journal.open(settings, Clock.systemUTC());
        assertThat(events).allMatch(journal::offerRead);
        journal.recordEventually(event("outcome", 0));
        journal.close();

        assertThat(journal.offerRead(event("late", 0))).isFalse();
        assertThatThrownBy(journal.record(event("late", 0))::join).hasCauseInstanceOf(LogUnavailableException.class);
        assertThat(read(settings, Topic.READS).events().stream()
                        .sorted((a, b) -> a.time().compareTo(b.time()))
                        .toList())
                .isEqualTo(events);
        assertThat(read(settings, Topic.ACTIVITY)).isEqualTo(new History(List.of(event("outcome", 0)), CLEAN));
        List<ConsumerRecord<byte[], byte[]>> batches = TestBroker.stored(settings, Topic.READS);
        assertThat(batches).hasSizeLessThan(1000);
        List<String> anchored = anchors(settings, JournalRecord.FINAL_ANCHOR).get(0).heads().stream()
                .map(JournalRecord.Head::digest)
                .toList();
        for (ConsumerRecord<byte[], byte[]> batch : batches) {
            boolean last =
                    batches.stream().noneMatch(b -> b.partition() == batch.partition() && b.offset() > batch.offset());
            assertThat(anchored.contains(Digests.of(batch.value()))).isEqualTo(last);
        }
    }

    @Test
    void aRunningWriterAnchorsWhatItHasWritten() {
        LogSettings settings = founded(TestBroker.newRealm());
        try (var journal = new Journal(settings, Clock.systemUTC(), Duration.ofMillis(50), 10)) {
            journal.record(event("key", 0)).join();

            await().untilAsserted(() ->
                    assertThat(anchors(settings, JournalRecord.ANCHOR)).isNotEmpty());
        }
    }

    @Test
    void anEventTooLargeForARecordIsRefusedAndBlocksNothing() {
        try (Journal journal = Journal.open(founded(TestBroker.newRealm()), Clock.systemUTC())) {
            var large = new ActivityEvent.LoginFailed(Instant.EPOCH, "x".repeat(1_000_000), "key");

            assertThatThrownBy(journal.record(large)::join).hasMessageContaining("too large to record");
            journal.recordEventually(large);
            journal.record(event("key", 1)).join();
            assertThat(journal.lostEvents()).isEqualTo(1);
        }
    }

    @Test
    void aFailedSendThatArrivedIsNoBreakButAMissingRecordIs() {
        LogSettings settings = founded(TestBroker.newRealm());
        WriterChain chain = chainOf(settings, Clock.systemUTC());
        store(settings, sealed(chain, 1));
        ProducerRecord<byte[], byte[]> repeated = sealed(chain, 2);
        store(settings, repeated);
        store(settings, repeated);
        chain.acknowledged(repeated);
        TestBroker.send(settings, Topic.ACTIVITY, 0, new byte[1], "forged".getBytes(UTF_8));
        assertThat(read(settings, Topic.ACTIVITY))
                .isEqualTo(new History(List.of(event("key", 1), event("key", 2)), new ReadReport(1, 0)));

        chain.acknowledged(sealed(chain, 3));
        store(settings, sealed(chain, 4));

        assertThat(read(settings, Topic.ACTIVITY).report()).isEqualTo(new ReadReport(1, 1));
    }

    @Test
    void aRetiredKeyVouchesOnlyForWhatCameBefore() {
        LogSettings old = founded(TestBroker.newRealm());
        RealmKey newKey = RealmKey.of(RealmKey.generateSecret());
        var renewed = new LogSettings(old.realm(), old.bootstrapServers(), Map.of(), newKey, List.of(old.key()));
        Clock past = Clock.offset(Clock.systemUTC(), Duration.ofHours(-1));
        Clock future = Clock.offset(Clock.systemUTC(), Duration.ofHours(1));
        store(old, sealed(chainOf(old, past), 1));
        appendRevision(renewed, new AccessEvent.KeyRetired(old.key().id()));
        store(old, sealed(chainOf(old, future), 2));
        store(renewed, sealed(chainOf(renewed, future), 3));
        store(old, sealed(chainOf(old, past), 4));

        assertThat(read(renewed, Topic.ACTIVITY))
                .isEqualTo(new History(List.of(event("key", 1), event("key", 3)), new ReadReport(2, 0)));
    }

    @Test
    @SuppressWarnings("try") // Closing early is the point.
    void anOutageRefusesAttemptsKeepsOutcomesAndLeavesTheChainsWhole() {
        Path dir = TestBroker.newDirectory();
        try (var broker = EmbeddedBroker.start(dir, 0)) {
            LogSettings settings = founded(new LogSettings("acme", broker.bootstrapServers(), TestBroker.KEY));
            var journal = new Journal(settings, Clock.systemUTC(), Duration.ofHours(1), 2);
            journal.record(event("key", 1)).join();
            broker.close();

            CompletableFuture<Void> refused = journal.record(event("key", 2));
            journal.recordEventually(event("key", 3));
            CompletableFuture<Void> stuckBehindTheOutcome = journal.record(event("key", 4));
            assertThat(IntStream.range(0, 3).mapToObj(i -> journal.offerRead(event("reader", i))))
                    .containsExactly(true, true, false);
            assertThatThrownBy(refused::join).hasCauseInstanceOf(LogUnavailableException.class);
            assertThatThrownBy(stuckBehindTheOutcome::join).hasCauseInstanceOf(LogUnavailableException.class);

            try (var back = EmbeddedBroker.start(dir, broker.port());
                    journal) {
                await().atMost(Duration.ofMinutes(1))
                        .until(() -> read(settings, Topic.ACTIVITY).events().size() == 2);
                journal.record(event("key", 5)).join();
                await().until(() -> journal.unwrittenReads() == 0);

                assertThat(read(settings, Topic.ACTIVITY))
                        .isEqualTo(new History(List.of(event("key", 1), event("key", 3), event("key", 5)), CLEAN));
                assertThat(read(settings, Topic.READS).events())
                        .containsExactlyInAnyOrder(event("reader", 0), event("reader", 1));
                assertThat(journal.lostEvents()).isZero();
            }
        }
    }

    private static ActivityEvent event(String key, int number) {
        return new ActivityEvent.LoginFailed(Instant.ofEpochSecond(number), "etl", key);
    }

    private static LogSettings founded(LogSettings settings) {
        Topics.ensure(settings);
        appendRevision(settings);
        return settings;
    }

    private static void appendRevision(LogSettings settings, AccessEvent... events) {
        var chain = new AccessChain(settings);
        TestBroker.stored(settings, Topic.ACCESS)
                .forEach(record -> chain.accept(record.offset(), record.key(), record.value()));
        try (var appender = new AccessAppender(settings)) {
            appender.append(new AccessEncoder(settings)
                    .encode(chain.head(), Instant.now(), List.of(Change.byGateway(List.of(events)))));
        }
    }

    private static WriterChain chainOf(LogSettings settings, Clock clock) {
        var writer = new WriterChain.Writer(RealmKey.generateSecret(), settings, EventJson.newMapper(), clock);
        return new WriterChain(writer, Topic.ACTIVITY, 0);
    }

    private static ProducerRecord<byte[], byte[]> sealed(WriterChain chain, int number) {
        try {
            return chain.events("key", EventJson.newMapper().writeValueAsBytes(event("key", number)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void store(LogSettings settings, ProducerRecord<byte[], byte[]> record) {
        TestBroker.send(settings, Topic.ACTIVITY, 0, record.key(), record.value());
    }

    private static List<JournalRecord> anchors(LogSettings settings, String type) {
        List<JournalRecord> records = new ArrayList<>();
        for (ConsumerRecord<byte[], byte[]> stored : TestBroker.stored(settings, Topic.ACTIVITY)) {
            byte[] body = settings.open(
                            Topic.ACTIVITY, Envelope.parse(stored.value()).orElseThrow())
                    .orElseThrow();
            try {
                records.add(EventJson.newMapper().readValue(body, JournalRecord.class));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return records.stream().filter(record -> record.type().equals(type)).toList();
    }

    private static History read(LogSettings settings, Topic topic) {
        List<ActivityEvent> events = new ArrayList<>();
        try (var reader = new LogReader(settings)) {
            return new History(
                    events, topic == Topic.READS ? reader.readReads(events::add) : reader.readActivity(events::add));
        }
    }
}
