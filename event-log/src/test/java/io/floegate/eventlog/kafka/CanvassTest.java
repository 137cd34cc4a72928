package io.floegate.eventlog.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.kafka.Canvass.Layout;
import java.util.List;
import org.junit.jupiter.api.Test;

class CanvassTest {
    private static final List<Integer> ALL = List.of(0, 1, 2);
    private static final Layout OLD = new Layout(4, 0, ALL, ALL, Quorum.size(3, 2));
    private static final Layout NEW = new Layout(5, 1, ALL, List.of(1, 2), Quorum.size(3, 2));

    private final Canvass canvass = new Canvass(OLD, 10);

    @Test
    void aLeaderIsBelievedOnlyOnceAnotherReplicaKnowsNoLaterOne() {
        canvass.claimed(OLD, 12);
        canvass.described(0, OLD);
        canvass.described(-2, OLD);
        canvass.holds(0, 10);
        assertThat(canvass.end()).isEmpty();

        canvass.described(2, OLD);
        assertThat(canvass.end()).hasValue(12);
    }

    @Test
    void aDeposedLeaderGivesWayToItsSuccessor() {
        canvass.claimed(OLD, 10);
        canvass.described(2, NEW);
        canvass.described(0, OLD);
        assertThat(canvass.end()).isEmpty();
        assertThat(canvass.layout()).isEqualTo(NEW);

        canvass.claimed(NEW, 15);
        assertThat(canvass.end()).hasValue(15);
    }

    @Test
    void withoutALeaderAQuorumThatHoldsNothingUnreadSettlesIt() {
        canvass.holds(1, 10);
        assertThat(canvass.end()).isEmpty();

        canvass.holds(2, 10);
        assertThat(canvass.end()).hasValue(10);
    }

    @Test
    void aRecordThatMayHaveBeenAcknowledgedTakesALeader() {
        canvass.holds(1, 10);
        canvass.holds(2, 11);
        assertThat(canvass.end()).isEmpty();
    }

    @Test
    void aReplicaThatIsOutOfSyncDoesNotVouchForTheEnd() {
        canvass.described(1, NEW);
        canvass.holds(0, 10);
        canvass.holds(1, 10);
        assertThat(canvass.end()).isEmpty();
    }

    @Test
    void aTopicThatWasMadeAgainIsFollowedThoughItsEpochIsLower() {
        var fresh = new Layout(0, 2, ALL, ALL, 2);
        canvass.described(1, fresh);
        assertThat(canvass.layout()).isEqualTo(fresh);
    }

    @Test
    void everyQuorumMeetsEverySetOfReplicasThatCanAcknowledge() {
        assertThat(List.of(
                        Quorum.size(1, 2), Quorum.size(2, 2), Quorum.size(3, 2), Quorum.size(5, 2), Quorum.size(5, 3)))
                .containsExactly(1, 1, 2, 4, 3);
    }
}
