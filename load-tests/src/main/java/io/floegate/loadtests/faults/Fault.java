package io.floegate.loadtests.faults;

import java.util.Locale;

/** What the nemesis can do. The leader and a follower are those of the access topic. */
enum Fault {
    KILL_GATEWAY,
    PAUSE_GATEWAY,
    KILL_LEADER,
    KILL_FOLLOWER,
    PAUSE_BROKER,
    CUT_NODE,
    CUT_NODE_WITH_LEADER,
    UPSTREAM_HANGS,
    UPSTREAM_DROPS;

    boolean hitsNode() {
        return this == KILL_GATEWAY || this == PAUSE_GATEWAY || this == CUT_NODE || this == CUT_NODE_WITH_LEADER;
    }

    String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** One time that it was played, on the scale of {@link System#nanoTime}. */
    record Episode(Fault fault, int node, long began, long ended) {
        /** Whether the call began during it, on a node that it did not aim at. */
        boolean isBystander(Call call) {
            return call.began() - began >= 0 && ended - call.began() > 0 && !(fault.hitsNode() && call.node() == node);
        }
    }
}
