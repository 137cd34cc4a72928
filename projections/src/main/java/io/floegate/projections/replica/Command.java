package io.floegate.projections.replica;

import io.floegate.projections.state.AccessState;
import java.time.Instant;

/** A wish to change the access state. */
@FunctionalInterface
public interface Command<T> {
    /**
     * Runs on the sequencer's thread, and again each time that another node got there first. So it must not block, must
     * have no effect of its own, and must check the actor's authority on the state that it is given.
     *
     * @param now the time that the record will carry
     */
    Proposal<T> decide(AccessState state, Instant now);
}
