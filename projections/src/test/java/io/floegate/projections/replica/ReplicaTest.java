package io.floegate.projections.replica;

import static io.floegate.projections.replica.TestRealm.grantsIn;
import static io.floegate.projections.replica.TestRealm.newGrant;
import static io.floegate.projections.replica.TestRealm.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import io.floegate.eventlog.chain.AccessEncoder;
import io.floegate.eventlog.chain.SealedRevision;
import io.floegate.eventlog.event.AccessEvent.CatalogAttached;
import io.floegate.eventlog.event.AccessEvent.Granted;
import io.floegate.eventlog.event.AccessEvent.PolicyActivated;
import io.floegate.eventlog.event.AccessEvent.RealmCreated;
import io.floegate.eventlog.event.AccessEvent.Revoked;
import io.floegate.eventlog.event.Change;
import io.floegate.eventlog.kafka.LogUnavailableException;
import io.floegate.eventlog.model.Grant;
import io.floegate.projections.state.AccessState;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ReplicaTest {
    private final TestRealm realm = new TestRealm();

    @AfterEach
    void stopNodes() {
        realm.close();
    }

    @Test
    void anEmptyLogTakesOnlyAGenesis() {
        Replica node = realm.node();
        assertThat(node.caughtUp().join().revision()).isZero();
        assertThat(node.problem().orElseThrow()).contains("no genesis");
        assertThatThrownBy(write(node, new Granted(newGrant()))::join)
                .hasCauseInstanceOf(LogUnavailableException.class);

        write(node, new RealmCreated("acme", Duration.ofMillis(200))).join();

        assertThat(node.state().revision()).isEqualTo(1);
        assertThat(node.problem()).isEmpty();
        await().until(node::current, Objects::nonNull);
    }

    @Test
    void racingNodesNeverDecideOnTheSameState() {
        List<Replica> nodes = List.of(realm.founder(), realm.node());
        Command<Integer> count = (state, now) -> {
            int seen = state.realm().catalogs().size();
            return new Proposal<>(Change.byGateway(List.of(new CatalogAttached("c" + seen))), seen);
        };
        List<Integer> seen = new ArrayList<>();
        for (int round = 0; round < 20; round++) {
            IntStream.range(0, 6)
                    .mapToObj(i -> nodes.get(i % 2).submit(count))
                    .toList()
                    .forEach(answer -> seen.add(answer.join()));
        }

        assertThat(seen)
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, 120).boxed().toList());
        assertThat(nodes.get(0).caughtUp().join())
                .isEqualTo(nodes.get(1).caughtUp().join());
    }

    @Test
    void theLoserOfARaceChecksItsAuthorityAgain() {
        Replica one = realm.founder();
        Replica other = realm.node();
        Grant authority = newGrant();
        write(one, new Granted(authority)).join();
        var firstTime = new AtomicBoolean(true);

        CompletableFuture<String> inFlight = one.submit((state, now) -> {
            if (!grantsIn(state).contains(authority)) {
                throw new SecurityException("no longer an administrator");
            }
            if (firstTime.getAndSet(false)) {
                write(other, new Revoked(authority)).join();
            }
            return new Proposal<>(Change.byGateway(List.of(new Granted(newGrant()))), "granted");
        });

        assertThatThrownBy(inFlight::join).hasCauseInstanceOf(SecurityException.class);
        assertThat(grantsIn(other.caughtUp().join())).isEmpty();
        assertThat(other.voidRecords()).isEqualTo(1);
    }

    @Test
    void aRefusalThatRestedOnALostChangeIsDecidedAgain() {
        Replica one = realm.founder();
        Replica other = realm.node();
        var firstTime = new AtomicBoolean(true);
        Command<String> attachOnlyAtFirst = (state, now) -> {
            if (!firstTime.getAndSet(false)) {
                return new Proposal<>(null, "gave up");
            }
            write(other, new Granted(newGrant())).join();
            return new Proposal<>(Change.byGateway(List.of(new CatalogAttached("prod"))), "attached");
        };
        Command<Boolean> look =
                (state, now) -> new Proposal<>(null, state.realm().catalogs().containsKey("prod"));

        // Submitted while the sequencer is busy, so that both go into its next record.
        List<CompletableFuture<?>> answers = one.<List<CompletableFuture<?>>>submit(
                        (state, now) -> new Proposal<>(null, List.of(one.submit(attachOnlyAtFirst), one.submit(look))))
                .join();

        assertThat(answers).<Object>map(CompletableFuture::join).containsExactly("gave up", false);
    }

    @Test
    void aRevokeIsFinalOnANodeThatHasStoppedConsuming() {
        Replica one = realm.founder(Duration.ofMillis(300));
        Replica stuck = realm.node();
        Grant grant = newGrant();
        var unstuck = new CompletableFuture<Void>();
        stuck.onState(state -> {
            if (grantsIn(state).contains(grant)) {
                unstuck.join();
            }
        });
        try {
            await().until(stuck::current, Objects::nonNull);
            write(one, new Granted(grant)).join();
            write(one, new Revoked(grant)).join();

            assertThat(stuck.current()).isNull();
            await().untilAsserted(() -> assertThat(grantsIn(stuck.state())).contains(grant));
        } finally {
            unstuck.complete(null);
        }
        assertThat(grantsIn(stuck.caughtUp().join())).isEmpty();
    }

    @Test
    void aRevokeOutwaitsABoundThatWasLoweredJustBefore() {
        Replica one = realm.founder(Duration.ofSeconds(1));
        Replica stuck = realm.node();
        Grant grant = newGrant();
        var unstuck = new CompletableFuture<Void>();
        stuck.onState(state -> {
            if (grantsIn(state).contains(grant)) {
                unstuck.join();
            }
        });
        try {
            write(one, new Granted(grant)).join();
            write(one, new RealmCreated("acme", Duration.ofMillis(1))).join();
            write(one, new Revoked(grant)).join();

            assertThat(stuck.current()).isNull();
        } finally {
            unstuck.complete(null);
        }
    }

    @Test
    void aGrantWorksAtOnceOnAnotherNode() {
        Replica one = realm.founder();
        Replica other = realm.node();
        for (int i = 0; i < 20; i++) {
            Grant grant = newGrant();
            write(one, new Granted(grant)).join();
            assertThat(grantsIn(one.state())).contains(grant);
            assertThat(grantsIn(other.caughtUp().join())).contains(grant);
        }
    }

    @Test
    void aSendThatArrivesAfterAnEmptyRevokeDoesNotLand() {
        Replica node = realm.founder();
        SealedRevision late = new AccessEncoder(realm.settings)
                .encode(realm.head(), Instant.now(), List.of(Change.byGateway(List.of(new Granted(newGrant())))));

        write(node).join();
        realm.inject("key", late.chained());

        assertThat(grantsIn(node.caughtUp().join())).isEmpty();
        assertThat(node.voidRecords()).isEqualTo(1);
    }

    @Test
    void aNodesOwnBoundCanOnlyLowerTheLogs() {
        realm.founder(Duration.ofHours(1));
        Replica strict =
                realm.adopt(Replica.start(realm.settings, TestRealm.newDirectory(), Duration.ZERO, Clock.systemUTC()));

        assertThat(strict.caughtUp().join().revision()).isEqualTo(1);
        assertThat(strict.current()).isNull();
        assertThat(realm.node().current()).isNotNull();
    }

    @Test
    void timeDoesNotGoBackOnANodeWhoseClockIsSlow() {
        Instant genesis = realm.founder().state().time();
        Clock slow = Clock.offset(Clock.systemUTC(), Duration.ofHours(-1));
        Replica node = realm.adopt(Replica.start(realm.settings, TestRealm.newDirectory(), null, slow));

        write(node, new Granted(newGrant())).join();

        assertThat(node.state().time()).isEqualTo(genesis);
    }

    @Test
    void aChangeOfSeveralMegabytesArrivesWhole() {
        Replica one = realm.founder();
        var policy = new PolicyActivated("digest", "bundle-é".repeat(300_000), null);

        write(one, policy).join();

        assertThat(realm.storedValues()).hasSizeGreaterThan(4);
        assertThat(realm.node().state().realm().policy()).isEqualTo(policy);
    }

    @Test
    void aStateIsPreparedForBeforeAnybodySeesIt() {
        Replica node = realm.founder();
        List<Long> ahead = new CopyOnWriteArrayList<>();
        node.beforeState(state -> ahead.add(state.revision() - node.state().revision()));

        write(node, new Granted(newGrant())).join();

        assertThat(ahead).containsExactly(0L, 1L);
    }

    @Test
    void listenersSeeEveryStateFromThePresentOn() {
        Replica node = realm.founder();
        List<AccessState> states = new CopyOnWriteArrayList<>();
        node.onState(states::add);

        write(node, new Granted(newGrant())).join();
        write(node, new Granted(newGrant())).join();

        assertThat(states).extracting(AccessState::revision).containsExactly(1L, 2L, 3L);
    }
}
