package io.floegate.eventlog.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.eventlog.kafka.EndOffsetQuorum.Layout;
import java.util.List;
import org.junit.jupiter.api.Test;

class EndOffsetQuorumTest {
    private static final List<Integer> ALL = List.of(0, 1, 2);
    private static final Layout OLD = new Layout(4, 0, ALL, ALL, Quorum.size(3, 2));
    private static final Layout NEW = new Layout(5, 1, ALL, List.of(1, 2), Quorum.size(3, 2));

    private final EndOffsetQuorum answers = new EndOffsetQuorum(OLD, 10);

    @Test
    void aLeaderIsBelievedOnlyOnceAnotherReplicaKnowsNoLaterOne() {
        answers.claimed(OLD, 12);
        answers.described(0, OLD);
        answers.described(-2, OLD);
        answers.holds(0, 10);
        assertThat(answers.end()).isEmpty();

        answers.described(2, OLD);
        assertThat(answers.end()).hasValue(12);
    }

    @Test
    void aDeposedLeaderGivesWayToItsSuccessor() {
        answers.claimed(OLD, 10);
        answers.described(2, NEW);
        answers.described(0, OLD);
        assertThat(answers.end()).isEmpty();
        assertThat(answers.layout()).isEqualTo(NEW);

        answers.claimed(NEW, 15);
        assertThat(answers.end()).hasValue(15);
    }

    @Test
    void withoutALeaderAQuorumThatHoldsNothingUnreadSettlesIt() {
        answers.holds(1, 10);
        assertThat(answers.end()).isEmpty();

        answers.holds(2, 10);
        assertThat(answers.end()).hasValue(10);
    }

    @Test
    void aRecordThatMayHaveBeenAcknowledgedTakesALeader() {
        answers.holds(1, 10);
        answers.holds(2, 11);
        assertThat(answers.end()).isEmpty();
    }

    @Test
    void aReplicaThatIsOutOfSyncDoesNotVouchForTheEnd() {
        answers.described(1, NEW);
        answers.holds(0, 10);
        answers.holds(1, 10);
        assertThat(answers.end()).isEmpty();
    }

    @Test
    void aTopicThatWasMadeAgainIsFollowedThoughItsEpochIsLower() {
        var fresh = new Layout(0, 2, ALL, ALL, 2);
        answers.described(1, fresh);
        assertThat(answers.layout()).isEqualTo(fresh);
    }

    @Test
    void everyQuorumMeetsEverySetOfReplicasThatCanAcknowledge() {
        assertThat(List.of(
                        Quorum.size(1, 2), Quorum.size(2, 2), Quorum.size(3, 2), Quorum.size(5, 2), Quorum.size(5, 3)))
                .containsExactly(1, 1, 2, 4, 3);
    }
}
