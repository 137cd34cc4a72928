package io.floegate.gateway.server;

import static io.floegate.gateway.server.BodyBudget.FREE_BYTES;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class BodyBudgetTest {
    private final BodyBudget budget = new BodyBudget(1000);
    private final BodyBudget.Share first = budget.newShare();
    private final BodyBudget.Share second = budget.newShare();

    @Test
    void largeBodiesShareTheRoomAndGiveItBack() {
        assertThat(first.growTo(FREE_BYTES + 600)).isTrue();
        assertThat(second.growTo(FREE_BYTES + 400)).isTrue();
        assertThat(second.growTo(FREE_BYTES + 401)).isFalse();

        first.release();

        assertThat(second.growTo(FREE_BYTES + 401)).isTrue();
    }

    @Test
    void aBodyThatIsAloneAlwaysFitsAndKeepsOutNoSmallOne() {
        assertThat(first.growTo(FREE_BYTES + 5000)).isTrue();

        assertThat(second.growTo(FREE_BYTES)).isTrue();
        assertThat(second.growTo(FREE_BYTES + 1)).isFalse();
    }

    @Test
    void whoeverHoldsAllTheRoomLeavesOthersAQuarterOfIt() {
        assertThat(budget.newShare("noisy").growTo(FREE_BYTES + 5000)).isTrue();

        assertThat(budget.newShare("noisy").growTo(FREE_BYTES + 1)).isFalse();
        assertThat(budget.newShare("quiet").growTo(FREE_BYTES + 250)).isTrue();
        assertThat(budget.newShare("third").growTo(FREE_BYTES + 1)).isFalse();
    }
}
