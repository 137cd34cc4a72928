package io.floegate.gateway.identity;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.kafka.LogSettings;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** The keys of one purpose, one from each realm key that the node holds. A retired realm key's counts for nothing. Thread-safe. */
public final class DerivedKeys<K> {
    private final String ownId;
    private final Map<String, K> byId;
    private final Predicate<String> retired;

    private DerivedKeys(String ownId, Map<String, K> byId, Predicate<String> retired) {
        this.ownId = ownId;
        this.byId = byId;
        this.retired = retired;
    }

    public static DerivedKeys<byte[]> of(LogSettings log, String purpose, Predicate<String> retired) {
        var byId = new LinkedHashMap<String, byte[]>();
        Stream.concat(Stream.of(log.key()), log.previousKeys().stream())
                .forEach(key -> byId.put(key.id(), key.derive(purpose)));
        return new DerivedKeys<>(log.key().id(), byId, retired);
    }

    public <T> DerivedKeys<T> map(Function<K, T> make) {
        var made = new LinkedHashMap<String, T>();
        byId.forEach((id, key) -> made.put(id, make.apply(key)));
        return new DerivedKeys<>(ownId, made, retired);
    }

    /** The one with which this node signs. */
    public K own() {
        return requireNonNull(byId.get(ownId));
    }

    /** Those with which some node may sign, its own first. */
    public List<K> accepted() {
        return byId.entrySet().stream()
                .filter(entry -> !retired.test(entry.getKey()))
                .map(Map.Entry::getValue)
                .toList();
    }

    boolean several() {
        return byId.size() > 1;
    }
}
