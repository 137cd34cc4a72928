package io.floegate.gateway.admin.principals;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.chain.Keyring;
import io.floegate.eventlog.event.ActivityEvent.KeysIssued;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.model.Stop;
import io.floegate.eventlog.model.Subject;
import io.floegate.eventlog.model.Target;
import io.floegate.eventlog.reader.KafkaSource;
import io.floegate.eventlog.reader.LogReader;
import io.floegate.gateway.api.PrincipalEndpoints.UnexpiredKeys;
import io.floegate.gateway.api.PrincipalEndpoints.VendedKey;
import io.floegate.gateway.config.StorageConfig;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Outage;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Supplier;

/** Finds the storage keys that a stop cannot take back. Owned by one event loop, for which it reads the log once at a time. */
@Internal
public final class LiveCredentials {
    private static final int MAX_SHOWN = 1000;
    private static final int MAX_WAITING = 16;
    private static final Duration AWAITED = Duration.ofSeconds(20);

    /** The record's time is by the clock of the node that wrote it. */
    private static final Duration CLOCK_SKEW = Duration.ofMinutes(5);

    private static final Comparator<KeysIssued> BY_END = Comparator.comparing(KeysIssued::expiresAt);

    private final LogSettings log;
    private final Supplier<Keyring> realmKeys;
    private Future<?> latest = succeededFuture();
    private int waiting;

    public LiveCredentials(LogSettings log, Supplier<Keyring> realmKeys) {
        this.realmKeys = realmKeys;
        this.log = log;
    }

    /** It never fails, since the stop stands either way. */
    Future<UnexpiredKeys> stillOut(Stop.Scope scope, Instant now) {
        return stillOut(
                scope,
                now,
                "The stop is in force, but the storage keys that are still out cannot be listed (%s). Stop again to list them");
    }

    /** @param excuse for a failure, whose cause stands in for the %s */
    Future<UnexpiredKeys> stillOut(Stop.Scope scope, Instant now, String excuse) {
        return EventLoop.within(AWAITED, inTurn(scope, now))
                .otherwise(failure ->
                        new UnexpiredKeys(null, null, excuse.replace("%s", String.valueOf(failure.getMessage()))));
    }

    private Future<UnexpiredKeys> inTurn(Stop.Scope scope, Instant now) {
        if (waiting >= MAX_WAITING) {
            return failedFuture(Outage.unavailable("too many stops are waiting", null));
        }
        waiting++;
        Future<UnexpiredKeys> found = latest.transform(before -> EventLoop.offload(() -> search(scope, now)))
                .andThen(done -> waiting--);
        latest = found;
        return found;
    }

    private UnexpiredKeys search(Stop.Scope scope, Instant now) {
        var longest = new PriorityQueue<>(BY_END);
        var more = new AtomicLong();
        Keyring known = realmKeys.get();
        try (var reader = new LogReader(new KafkaSource(log), known)) {
            reader.readActivitySince(now.minus(StorageConfig.MAX_KEY_LIFETIME).minus(CLOCK_SKEW), event -> {
                if (event instanceof KeysIssued keys
                        && keys.expiresAt().isAfter(now)
                        && covers(scope, keys.decision().subject())) {
                    longest.add(keys);
                    if (longest.size() > MAX_SHOWN) {
                        longest.remove();
                        more.incrementAndGet();
                    }
                }
            });
        }
        return new UnexpiredKeys(
                longest.stream()
                        .sorted(BY_END.reversed())
                        .map(LiveCredentials::describe)
                        .toList(),
                more.get(),
                null);
    }

    private static boolean covers(Stop.Scope scope, Subject holder) {
        Subject actor = holder.actor();
        return scope.covers(holder.principal(), actor == null ? null : actor.principal(), holder.job());
    }

    private static VendedKey describe(KeysIssued keys) {
        Target table = keys.decision().action().targets().get(0);
        return new VendedKey(
                table.path().toString(),
                keys.keyId(),
                keys.expiresAt(),
                table.needs().stream()
                        .map(need -> Objects.toString(need.privilege(), null))
                        .toList());
    }
}
