package io.floegate.eventlog.chain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.floegate.eventlog.broker.TestBroker;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.Change;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.kafka.Topic;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.seal.Digests;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class AccessChainTest {
    private static final Instant NOW = Instant.parse("2026-01-02T03:04:05Z");

    private final LogSettings settings = new LogSettings("acme", "unused:9092", TestBroker.KEY);
    private final AccessEncoder encoder = new AccessEncoder(settings);
    private final AccessChain chain = new AccessChain(settings);
    private long offset;

    @Test
    void theStoredFormIsFixed() {
        var change = new Change(new Id("c1"), null, List.of(new AccessEvent.CatalogAttached("prod")));

        assertThat(new String(
                        encoder.encode(ChainHead.EMPTY, NOW, List.of(change)).chained(), UTF_8))
                .endsWith(
                        "\"record\":{\"v\":1,\"type\":\"revision\",\"revision\":1,\"previous\":\"" + Digests.NONE
                                + "\",\"time\":\"2026-01-02T03:04:05Z\",\"announce\":[\"" + TestBroker.KEY.id()
                                + "\"],\"changes\":[{\"id\":\"c1\",\"events\":[{\"type\":\"catalog-attached\",\"catalog\":\"prod\"}]}]}}");
    }

    @Test
    void ofTwoRecordsForOneRevisionOnlyTheFirstCounts() {
        feed(next("genesis").chained());
        SealedRevision first = next("first");
        SealedRevision second = next("second");

        assertThat(feed(first.chained())).isPresent();
        assertThat(feed(second.chained())).isEmpty();
        assertThat(feed(first.chained())).isEmpty();
        assertThat(chain.head().digest()).isEqualTo(first.digest());
        assertThat(chain.voided()).isEqualTo(2);
    }

    @Test
    void removingAWinnerSoThatTheLoserTakesItsPlaceShows() {
        byte[] genesis = next("genesis").chained();
        feed(genesis);
        SealedRevision loser = next("loser");
        feed(next("winner").chained());
        SealedRevision later = next("later");

        var tampered = new AccessChain(settings);
        tampered.accept(0, genesis, genesis);
        tampered.accept(1, genesis, loser.chained());

        assertThatThrownBy(() -> tampered.accept(2, genesis, later.chained()))
                .hasMessageContainingAll("offset 2", "decided on another revision 2");
    }

    @Test
    void aLogThatStartsAfterItsGenesisIsRefused() {
        feed(next("genesis").chained());
        byte[] second = next("second").chained();

        assertThatThrownBy(() -> new AccessChain(settings).accept(7, second, second))
                .hasMessageContainingAll("offset 7", "the genesis record is missing");
    }

    @Test
    void partsOfRacingChangesMayBeMixed() {
        feed(next("genesis").chained());
        String name = "w".repeat(2_000_000);
        SealedRevision winner = next(name);
        SealedRevision loser = next("l".repeat(2_000_000));
        for (int i = 0; i < winner.parts().size(); i++) {
            assertThat(feed(loser.parts().get(i))).isEmpty();
            assertThat(feed(winner.parts().get(i))).isEmpty();
        }

        assertThat(feed(winner.chained()).orElseThrow().changes().get(0).events())
                .containsExactly(new AccessEvent.CatalogAttached(name));
        assertThat(feed(loser.chained())).isEmpty();
        assertThat(winner.values()).allSatisfy(value -> assertThat(value.length).isLessThan(1_000_000));
    }

    @Test
    void aMissingPartBreaksTheLog() {
        feed(next("genesis").chained());
        SealedRevision large = next("x".repeat(1_000_000));
        feed(large.parts().get(0));

        assertThatThrownBy(() -> feed(large.chained()))
                .isInstanceOf(BrokenLogException.class)
                .hasMessageContaining("part");
    }

    @Test
    void aNewerFormatBreaksTheLogUnlessItsRecordIsVoid() {
        feed(next("genesis").chained());

        assertThat(feed(sealed("{\"v\":2,\"revision\":1}"))).isEmpty();
        assertThatThrownBy(() -> feed(sealed("{\"v\":2,\"revision\":2}"))).hasMessageContaining("version 2");
    }

    @Test
    void timeCannotGoBack() {
        feed(next("genesis").chained());
        ChainHead head = chain.head();
        var earlier = new ChainHead(head.revision(), head.digest(), Instant.EPOCH, head.keys());

        assertThatThrownBy(() ->
                        feed(encoder.encode(earlier, Instant.EPOCH, List.of()).chained()))
                .hasMessageContaining("older than the record before it");
    }

    private SealedRevision next(String catalog) {
        return encoder.encode(
                chain.head(), NOW, List.of(Change.byGateway(List.of(new AccessEvent.CatalogAttached(catalog)))));
    }

    private byte[] sealed(String body) {
        return settings.seal(TestBroker.KEY, Topic.ACCESS, body.getBytes(UTF_8));
    }

    private Optional<AccessRecord> feed(byte[] value) {
        return chain.accept(offset++, new byte[0], value);
    }
}
