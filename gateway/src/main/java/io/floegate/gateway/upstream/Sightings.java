package io.floegate.gateway.upstream;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import com.google.errorprone.annotations.CanIgnoreReturnValue;
import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.config.CatalogConfig;
import io.floegate.gateway.upstream.inventory.ReadRestrictions;
import io.floegate.gateway.upstream.transport.CircuitBreaker;
import io.floegate.projections.state.Binding;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a node has seen of its upstreams: whether they answer, the last metadata file of each table and view, and the changes that it
 * did not make itself. Thread-safe.
 */
public final class Sightings {
    private static final int OBJECTS = 200_000;
    private static final int SURPRISES = 10_000;

    /** A slow reply may show a file that has been replaced since, which is no news. */
    private static final int FILES_EACH = 4;

    /**
     * @param metadataLocation absent if the object was gone from its name
     * @param unchangedAt when it was last seen as it was before
     */
    public record Surprise(
            Id object, ObjectPath path, @Nullable String metadataLocation, Instant unchangedAt, Instant at) {}

    /** @param files newest first */
    private record Seen(List<String> files, AtomicReference<Instant> at) {}

    private final Cache<Id, Seen> seen =
            Caffeine.newBuilder().maximumSize(OBJECTS).executor(Runnable::run).build();
    private final MetadataScanCache scans = new MetadataScanCache();
    private final ReadRestrictions restrictions = new ReadRestrictions();
    private final LoadingCache<CatalogConfig, CircuitBreaker> breakers = Caffeine.newBuilder()
            .weakValues()
            .executor(Runnable::run)
            .build(catalog -> new CircuitBreaker(catalog.name()));
    private final Queue<Surprise> surprises = new ArrayBlockingQueue<>(SURPRISES);

    /** Those that nobody has looked into. When it is full, further ones are lost. */
    public Queue<Surprise> surprises() {
        return surprises;
    }

    ReadRestrictions restrictions() {
        return restrictions;
    }

    @Internal
    public MetadataScanCache scans() {
        return scans;
    }

    /** A catalog whose settings change gets a new one. */
    @Internal
    public CircuitBreaker breakerOf(CatalogConfig catalog) {
        return breakers.get(catalog);
    }

    Optional<String> last(Id object) {
        return Optional.ofNullable(seen.getIfPresent(object))
                .map(known -> known.files().get(0));
    }

    void saw(Binding object, String file, Instant now) {
        note(object, file, now)
                .ifPresent(before -> surprises.offer(new Surprise(object.id(), object.path(), file, before, now)));
    }

    /** @param base the file that the commit replaced, if the upstream tells */
    void wrote(Binding object, @Nullable String base, String file, Instant now) {
        if (base != null && !last(object.id()).equals(Optional.of(file))) {
            saw(object, base, now);
        }
        note(object, file, now);
    }

    void missed(Binding object, Instant now) {
        Seen known = seen.getIfPresent(object.id());
        surprises.offer(new Surprise(
                object.id(),
                object.path(),
                null,
                known == null
                        ? now.minus(Duration.ofDays(1))
                        : requireNonNull(known.at().get()),
                now));
    }

    /** When the file before this one was last seen, if this one is new. */
    @CanIgnoreReturnValue
    private Optional<Instant> note(Binding object, String file, Instant now) {
        Seen known = seen.getIfPresent(object.id());
        if (known != null && known.files().contains(file)) {
            if (known.files().get(0).equals(file)) {
                known.at().lazySet(now);
            }
            return Optional.empty();
        }
        seen.put(
                object.id(),
                new Seen(
                        Stream.concat(Stream.of(file), known == null ? Stream.empty() : known.files().stream())
                                .limit(FILES_EACH)
                                .toList(),
                        new AtomicReference<>(now)));
        return Optional.ofNullable(known).map(before -> before.at().get());
    }
}
