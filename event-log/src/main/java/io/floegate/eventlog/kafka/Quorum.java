package io.floegate.eventlog.kafka;

/** How many replicas must be heard, so that one of them took part in every acknowledged write. */
final class Quorum {
    private Quorum() {}

    static int size(int replicas, int minInSync) {
        return replicas - Math.min(replicas, minInSync) + 1;
    }
}
