package io.floegate.projections.stream;

import io.floegate.eventlog.chain.ChainHead;
import io.floegate.projections.state.AccessState;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One revision as this node applied it. It leads on to its successor, so holding one keeps all later states alive. */
public final class Applied {
    private final ChainHead head;
    private final AccessState state;
    private final long olderBoundsEnd;
    private volatile @Nullable Applied next;

    private Applied(ChainHead head, AccessState state, long olderBoundsEnd) {
        this.head = head;
        this.state = state;
        this.olderBoundsEnd = olderBoundsEnd;
    }

    static Applied nothing() {
        return new Applied(ChainHead.EMPTY, AccessState.EMPTY, System.nanoTime());
    }

    Applied followedBy(ChainHead nextHead, AccessState nextState) {
        boolean lowered = nextState.maxStaleness().compareTo(state.maxStaleness()) < 0;
        var successor = new Applied(nextHead, nextState, lowered ? staleCopiesEnd(System.nanoTime()) : olderBoundsEnd);
        next = successor;
        return successor;
    }

    public ChainHead head() {
        return head;
    }

    public AccessState state() {
        return state;
    }

    /** The revision that took the next place, once this node has applied it. */
    public Optional<Applied> next() {
        return Optional.ofNullable(next);
    }

    /**
     * When no node can allow a read from this or an earlier revision any more, on the scale of {@link System#nanoTime}.
     * A node that is further behind may still go by a bound that has since been lowered.
     *
     * @param supersededAt a moment at which the next revision was durable
     */
    public long staleCopiesEnd(long supersededAt) {
        long end = supersededAt + state.maxStaleness().toNanos();
        return end - olderBoundsEnd > 0 ? end : olderBoundsEnd;
    }
}
