package io.floegate.eventlog.chain;

import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The ids of the keys that the chain has announced, and when it retired some of them. */
public record Keyring(Set<String> active, Map<String, Instant> retired) {
    static final Keyring EMPTY = new Keyring(Set.of(), Map.of());

    public Keyring {
        active = Set.copyOf(active);
        retired = Map.copyOf(retired);
    }

    /** Whether the key vouches for a record of that time on the activity or reads topic. */
    public boolean vouches(String keyId, Instant time) {
        Instant retiredAt = retired.get(keyId);
        return retiredAt == null ? active.contains(keyId) : !time.isAfter(retiredAt);
    }

    Keyring with(List<String> announce, List<String> retire, Instant time) {
        Set<String> nowActive = new HashSet<>(active);
        Map<String, Instant> nowRetired = new HashMap<>(retired);
        nowActive.addAll(announce);
        retire.forEach(id -> nowRetired.putIfAbsent(id, time));
        nowActive.removeAll(nowRetired.keySet());
        return new Keyring(nowActive, nowRetired);
    }
}
