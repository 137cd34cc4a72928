package io.floegate.projections.state;

import io.floegate.eventlog.event.AccessEvent;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/**
 * What holds for the whole realm.
 *
 * @param policy absent only before the genesis record
 * @param catalogs when each was first attached
 */
public record Realm(
        Duration maxStaleness, AccessEvent.@Nullable PolicyActivated policy, PMap<String, Instant> catalogs) {
    static final Realm EMPTY = new Realm(Duration.ZERO, null, HashTreePMap.empty());
}
