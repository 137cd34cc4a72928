package io.floegate.gateway.http;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ReplyRoomTest {
    private final ReplyRoom room = new ReplyRoom(100);
    private final List<String> admitted = new ArrayList<>();

    @Test
    void repliesWaitInTurnUntilThereIsRoom() {
        ReplyRoom.Share first = await("first", 60);
        ReplyRoom.Share second = await("second", 60);
        await("small", 10);
        assertThat(admitted).containsExactly("first");

        first.release();
        first.release();

        assertThat(admitted).containsExactly("first", "second", "small");
        second.release();
        assertThat(room.used()).isEqualTo(10);
    }

    @Test
    void oneThatIsTooLargeComesAloneAndOneThatGivesUpTakesNothing() {
        ReplyRoom.Share slowClient = room.take("etl", 1);
        ReplyRoom.Share gaveUp = await("gave up", 500);
        await("huge", 500);

        gaveUp.release();
        assertThat(admitted).isEmpty();
        slowClient.release();

        assertThat(admitted).containsExactly("huge");
        assertThat(room.used()).isEqualTo(500);
    }

    @Test
    void othersHaveRoomHoweverMuchOneOwnerHoldsAndDoNotWaitBehindIt() {
        room.take("etl", 400);
        await("etl's next", 1);

        ReplyRoom.Share first = room.await("ann", 20, () -> admitted.add("ann"));
        room.await("bob", 20, () -> admitted.add("bob"));
        assertThat(admitted).containsExactly("ann");
        first.release();

        assertThat(admitted).containsExactly("ann", "bob");
        assertThat(room.isCrowdedBy("etl")).isTrue();
        assertThat(room.isCrowdedBy("bob")).isFalse();
    }

    private ReplyRoom.Share await(String name, long bytes) {
        return room.await("etl", bytes, () -> admitted.add(name));
    }
}
