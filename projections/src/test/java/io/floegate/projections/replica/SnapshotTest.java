package io.floegate.projections.replica;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.chain.ChainHead;
import io.floegate.eventlog.chain.Keyring;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.Change;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.seal.RealmKey;
import io.floegate.projections.snapshot.Snapshot;
import io.floegate.projections.snapshot.SnapshotFile;
import io.floegate.projections.snapshot.Snapshots;
import io.floegate.projections.state.AccessFold;
import io.floegate.projections.state.AccessState;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class SnapshotTest {
    private final TestRealm realm = new TestRealm();
    private final Path dir = TestRealm.newDirectory();
    private final Path file = dir.resolve(realm.settings.realm() + ".snapshot");

    @AfterEach
    void stop() {
        realm.close();
    }

    @Test
    void aNodeGoesOnFromItsSnapshotAndReadsNothingBeforeIt() throws Exception {
        Replica founder = realm.founder();
        AccessState snapshotted = leaveSnapshot(founder);
        // Only a node that starts from the file can have this grant, since the log does not hold it.
        Grant witness = TestRealm.newGrant();
        var files = new SnapshotFile(realm.settings, dir);
        Snapshot real = files.read().orElseThrow();
        assertThat(real.state()).isEqualTo(snapshotted);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        files.write(new Snapshot(
                real.offset(),
                real.head(),
                0,
                0,
                AccessFold.apply(
                        snapshotted,
                        snapshotted.revision(),
                        snapshotted.time(),
                        List.of(Change.byGateway(List.of(new AccessEvent.Granted(witness)))))));
        Grant kept = TestRealm.grantsIn(snapshotted).get(0);
        Grant later = TestRealm.newGrant();
        TestRealm.write(founder, new AccessEvent.Revoked(kept), new AccessEvent.Granted(later))
                .join();

        Replica restarted = realm.node(realm.settings, dir);

        assertThat(restarted.problem()).isEmpty();
        assertThat(TestRealm.grantsIn(restarted.state())).containsExactlyInAnyOrder(witness, later);
        assertThat(restarted.voidRecords()).isZero();
    }

    @Test
    void aNodeWhoseSnapshotIsOfTheLastRecordIsReadyAndCanWrite() {
        Replica founder = realm.founder();
        AccessState snapshotted = leaveSnapshot(founder);

        Replica restarted = realm.node(realm.settings, dir);

        assertThat(restarted.caughtUp().join()).isEqualTo(snapshotted);
        TestRealm.write(restarted, new AccessEvent.Granted(TestRealm.newGrant()))
                .join();
        assertThat(founder.caughtUp().join()).isEqualTo(restarted.state());
    }

    @Test
    void aDamagedSnapshotIsPassedOver() throws Exception {
        AccessState snapshotted = leaveSnapshot(realm.founder());
        byte[] whole = Files.readAllBytes(file);
        byte[] flipped = whole.clone();
        flipped[whole.length / 2] ^= 1;

        for (byte[] damaged : List.of(new byte[0], Arrays.copyOf(whole, whole.length - 1), flipped)) {
            Files.write(file, damaged);
            assertThat(new SnapshotFile(realm.settings, dir).read()).isEmpty();
        }
        assertThat(realm.node(realm.settings, dir).state()).isEqualTo(snapshotted);
    }

    @Test
    void aSnapshotOfAnotherHistoryOrAnotherKeyIsPassedOver() throws Exception {
        leaveSnapshot(realm.founder());
        var files = new SnapshotFile(realm.settings, dir);
        Snapshot real = files.read().orElseThrow();
        assertThat(new SnapshotFile(
                                realm.withKeys(RealmKey.of("another key of thirty-two characters"), TestRealm.KEY), dir)
                        .read())
                .isEmpty();

        for (long offset : List.of(0L, real.offset() + 1)) {
            files.write(new Snapshot(offset, real.head(), 0, 0, real.state()));
            assertThat(files.read()).isEmpty();
        }
    }

    @Test
    void aSnapshotDoesNotStandInForARetiredKey() throws Exception {
        leaveSnapshot(realm.founder());
        var files = new SnapshotFile(realm.settings, dir);
        Snapshot real = files.read().orElseThrow();
        ChainHead head = real.head();
        var keys = new Keyring(head.keys().active(), Map.of("0123456789abcdef", head.time()));

        files.write(new Snapshot(
                real.offset(), new ChainHead(head.revision(), head.digest(), head.time(), keys), 0, 0, real.state()));

        assertThat(files.read()).isEmpty();
    }

    /** After a history that is long, and leaves one grant. */
    private AccessState leaveSnapshot(Replica founder) {
        var events = new ArrayList<AccessEvent>(List.of(new AccessEvent.Granted(TestRealm.newGrant())));
        while (events.size() < Snapshots.FEWEST_EVENTS) {
            Grant passing = TestRealm.newGrant();
            events.addAll(List.of(new AccessEvent.Granted(passing), new AccessEvent.Revoked(passing)));
        }
        TestRealm.write(founder, events.toArray(AccessEvent[]::new)).join();
        try (Replica node = Replica.start(realm.settings, dir, null, Clock.systemUTC())) {
            return node.state();
        }
    }
}
