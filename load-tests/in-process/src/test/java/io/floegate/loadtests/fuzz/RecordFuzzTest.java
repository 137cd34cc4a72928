package io.floegate.loadtests.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import com.code_intelligence.jazzer.mutation.annotation.NotNull;
import com.code_intelligence.jazzer.mutation.annotation.WithLength;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.floegate.eventlog.chain.AccessChain;
import io.floegate.eventlog.chain.AccessEncoder;
import io.floegate.eventlog.chain.AccessRecord;
import io.floegate.eventlog.chain.BrokenLogException;
import io.floegate.eventlog.chain.ChainHead;
import io.floegate.eventlog.event.ActivityEvent;
import io.floegate.eventlog.event.EventJson;
import io.floegate.eventlog.journal.JournalRecord;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.kafka.Topic;
import io.floegate.eventlog.reader.Flaw;
import io.floegate.eventlog.reader.PartitionCheck;
import io.floegate.eventlog.reader.Stored;
import io.floegate.eventlog.seal.Digests;
import io.floegate.eventlog.seal.Envelope;
import io.floegate.eventlog.seal.RealmKey;
import java.io.IOException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Bodies are sealed after they were mutated, or nothing would get past the seal. */
class RecordFuzzTest {
    private static final RealmKey KEY = RealmKey.of("a-realm-key-for-fuzzing-0123456789");
    private static final LogSettings LOG = new LogSettings("realm", "unused.test:1", KEY);
    private static final AccessEncoder ENCODER = new AccessEncoder(LOG);
    private static final byte[] GENESIS =
            ENCODER.encode(ChainHead.EMPTY, Instant.EPOCH, List.of()).chained();
    private static final ObjectMapper JSON = EventJson.newMapper();
    private static final byte[] KAFKA_KEY = {1};
    private static final String DECISION = """
            {"id":"d","time":"2026-01-02T03:04:05Z","revision":1,"policy":"p","input-version":1,
            "subject":{"principal":"p","name":"etl","groups":[]},"action":{"name":"updateTable","writes":true,
            "targets":[{"path":{"kind":"table","parts":["a","b","c"]},"needs":[{"privilege":"TABLE_DROP"}],"object":"o"}]},
            "catalogs":{},"verdict":{"allowed":true,"grants":["g"],"reasons":[],"hidden":[]}}""";

    @MethodSource("values")
    @FuzzTest
    void onlyWhatWasSealedOpens(byte @NotNull [] bytes) {
        Envelope.parse(bytes)
                .flatMap(envelope -> LOG.open(Topic.ACCESS, envelope))
                .ifPresent(body -> assertThat(LOG.seal(KEY, Topic.ACCESS, body)).isEqualTo(bytes));

        Envelope sealed = Envelope.parse(LOG.seal(KEY, Topic.ACCESS, bytes)).orElseThrow();
        assertThat(LOG.open(Topic.ACCESS, sealed).orElseThrow()).isEqualTo(bytes);
        assertThat(LOG.open(Topic.READS, sealed)).isEmpty();
    }

    @MethodSource("revisions")
    @FuzzTest
    void aRevisionIsVoidOrBreaksTheLogOrReadsBackTheSame(
            byte @NotNull @WithLength(max = 4096) [] json, byte @NotNull @WithLength(max = 12) [] edits) {
        byte[] body = JsonEdits.apply(json, edits);
        var chain = new AccessChain(LOG);
        chain.accept(0, KAFKA_KEY, GENESIS);
        ChainHead before = chain.head();
        Optional<AccessRecord> record;
        try {
            record = chain.accept(1, KAFKA_KEY, LOG.seal(KEY, Topic.ACCESS, body));
        } catch (BrokenLogException broken) {
            assertThat(broken).hasMessageContaining("offset 1");
            record = Optional.empty();
        }
        if (record.isEmpty()) {
            assertThat(chain.head()).isEqualTo(before);
        } else {
            assertThat(record.get().revision()).isEqualTo(2);
            record.get()
                    .changes()
                    .forEach(change -> assertThat(ENCODER.readBack(change)).isEqualTo(change));
        }
    }

    @MethodSource("activity")
    @FuzzTest
    void anActivityRecordIsAFlawOrReadsBackTheSame(
            byte @NotNull @WithLength(max = 4096) [] json, byte @NotNull @WithLength(max = 12) [] edits)
            throws IOException {
        byte[] body = JsonEdits.apply(json, edits);
        var flaws = new ArrayList<Flaw>();
        var check = new PartitionCheck(
                LOG, Topic.ACTIVITY, (key, time) -> true, false, new PartitionCheck.InMemory(), flaws::add);
        JournalRecord record = check.accept(new Stored(0, 0, KAFKA_KEY, LOG.seal(KEY, Topic.ACTIVITY, body)))
                .orElse(null);
        if (record == null) {
            assertThat(flaws).hasSize(new String(body, UTF_8).equals("{\"v\":1,\"type\":\"pulse\"}") ? 0 : 1);
            return;
        }
        assertThat(JSON.readValue(JSON.writeValueAsBytes(record), JournalRecord.class))
                .isEqualTo(record);
        // The index files every event under these.
        assertThat(record.writer()).isNotNull();
        for (ActivityEvent event : record.allEvents()) {

            assertThat(event.time()).isNotNull();
        }
    }

    static Stream<byte[]> values() {
        return Stream.of(GENESIS, "{}".getBytes(UTF_8));
    }

    static Stream<Arguments> revisions() {
        String revision = """
                {"v":1,"type":"revision","revision":2,"previous":"%s","time":"2026-01-02T03:04:05Z",%%s}""".formatted(Digests.of(GENESIS));
        return Stream.of(
                        revision.formatted("""
                                "changes":[{"id":"c","decision":%s,"events":[{"type":"granted","grant":{"id":"g","role":"r",
                                "on":{"object":"o"},"privilege":"TABLE_DROP","effect":"allow","refs":["main"]}}]}]""".formatted(DECISION)),
                        revision.formatted("""
                                "changes":[{"id":"c","events":[{"type":"realm-created","realm":"r","max-staleness":"PT0.2S"},
                                {"type":"object-located","object":"o","locations":["s3://lake/t"]}]}]"""),
                        revision.formatted("\"announce\":[\"" + KEY.id() + "\"],\"retire\":[\"k\"],\"parts\":[]"),
                        revision.formatted("""
                                "changes":[{"id":"c","events":[{"type":"inheritance-set","on":{"object":null}}]}]"""),
                        revision.formatted("\"retire\":[null]"),
                        revision.formatted("\"changes\":[null]"),
                        "{\"v\":1,\"type\":\"part\",\"revision\":2,\"data\":\"W10=\"}")
                .map(text -> JsonEdits.unedited(text.getBytes(UTF_8)));
    }

    static Stream<Arguments> activity() {
        String record = """
                {"v":1,"type":"events","writer":"w","partition":0,"sequence":1,"previous":"0","time":"2026-01-02T03:04:05Z",%s}""";
        return Stream.of(
                        record.formatted(
                                "\"events\":[{\"type\":\"attempted\",\"decision\":" + DECISION + ",\"changes\":[]}]"),
                        record.formatted("""
                                "events":[{"type":"concluded","decision":"d","key":"o","time":"2026-01-02T03:04:05Z",
                                "outcome":"committed","status":200,"landings":[{"uuid":"u"}]}]"""),
                        record.formatted(
                                "\"heads\":[{\"topic\":\"reads\",\"partition\":0,\"sequence\":1,\"digest\":\"0\"}]"),
                        "{\"v\":1,\"type\":\"pulse\"}",
                        "{\"v\":1,\"type\":\"pusle\"}",
                        "null",
                        record.formatted("\"events\":[null]"),
                        record.formatted("\"events\":[{\"type\":\"read\"}]"))
                .map(text -> JsonEdits.unedited(text.getBytes(UTF_8)));
    }
}
