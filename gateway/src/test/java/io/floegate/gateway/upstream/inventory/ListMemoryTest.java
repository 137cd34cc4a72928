package io.floegate.gateway.upstream.inventory;

import static org.assertj.core.api.Assertions.assertThat;

import io.floegate.gateway.http.ReplyRoom;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ListMemoryTest {
    private static final String NAME = "t".repeat(100);

    private final ReplyRoom room = new ReplyRoom(8L * ReplyRoom.FREE_BYTES);

    @Test
    void listsShareHalfOfTheRoomAndShortOnesNeedNone() {
        var first = new ListMemory(room, "ann");
        long many = namesThatFit(first);
        assertThat(room.used()).isEqualTo(4L * ReplyRoom.FREE_BYTES);

        assertThat(namesThatFit(new ListMemory(room, "etl"))).isBetween(1000L, many / 4);

        first.close();
        assertThat(first.holds(NAME)).isFalse();
        assertThat(room.used()).isZero();
        assertThat(namesThatFit(new ListMemory(room, "etl"))).isEqualTo(many);
    }

    private static long namesThatFit(ListMemory memory) {
        return Stream.generate(() -> NAME).takeWhile(memory::holds).count();
    }
}
