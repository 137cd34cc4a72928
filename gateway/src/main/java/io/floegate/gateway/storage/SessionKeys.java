package io.floegate.gateway.storage;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Location;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Subject;
import io.floegate.gateway.config.StorageConfig;
import io.floegate.gateway.enforce.Recorder;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives out keys from STS. They are on the record before they leave, and are given again to the same holder while they are young. Thread-safe. */
public final class SessionKeys {
    private final Recorder recorder;
    private final Cache<Holder, Keys> recent = Caffeine.newBuilder()
            .maximumSize(50_000)
            .expireAfterWrite(StorageConfig.MAX_KEY_LIFETIME)
            .build();

    private record Holder(
            Id principal, @Nullable Id actor, @Nullable String job, Site site, Set<Privilege> privileges) {}

    public SessionKeys(Recorder recorder) {
        this.recorder = recorder;
    }

    public Future<Keys> give(ObjectStore store, Clearance clearance) {
        Decision decision = clearance.ruling().decision();
        Instant now = decision.time();
        Instant latest = now.plus(store.catalog().storage().keyLifetime());
        Instant deadline =
                decision.until().filter(latest::isAfter).orElse(latest).truncatedTo(ChronoUnit.SECONDS);
        Subject subject = decision.subject();
        var holder = new Holder(
                subject.principal(),
                subject.actor() == null ? null : subject.actor().principal(),
                subject.job(),
                clearance.site(),
                clearance.privileges());
        Keys known = recent.getIfPresent(holder);
        if (known != null
                && !known.expiresAt().isAfter(deadline)
                && known.expiresAt()
                        .isAfter(now.plus(Duration.between(now, deadline).dividedBy(2)))) {
            return recorder.permit(clearance.ruling(), List.of()).map(known);
        }
        List<Location> locations = clearance.site().locations();
        return store.assumeRole(subject.name(), locations, clearance.privileges(), now, deadline)
                .compose(session -> {
                    var keys = new Keys(
                            Map.of(
                                    locations.get(0).text(),
                                    Map.of(
                                            "s3.access-key-id",
                                            session.accessKeyId(),
                                            "s3.secret-access-key",
                                            session.secretAccessKey(),
                                            "s3.session-token",
                                            session.sessionToken(),
                                            "s3.session-token-expires-at-ms",
                                            Long.toString(deadline.toEpochMilli()))),
                            session.accessKeyId(),
                            deadline);
                    return recorder.keysIssued(decision, locations, keys.id(), deadline)
                            .map(recorded -> {
                                recent.put(holder, keys);
                                return keys;
                            });
                });
    }
}
