package io.floegate.gateway.admin.principals;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.ActivityEvent.KeysIssued;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.Stop;
import io.floegate.eventlog.model.Subject;
import io.floegate.eventlog.model.Target;
import io.floegate.eventlog.reader.LogReader;
import io.floegate.gateway.admin.call.PolarisJson;
import io.floegate.gateway.config.StorageConfig;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Outage;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.concurrent.atomic.AtomicLong;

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
    private Future<?> latest = succeededFuture();
    private int waiting;

    public LiveCredentials(LogSettings log) {
        this.log = log;
    }

    /** The fields {@code keys} and {@code moreKeys}, or else {@code keysError}. It never fails, since the stop stands either way. */
    Future<ObjectNode> stillOut(Stop.Scope scope, Instant now) {
        return inTurn(scope, now)
                .timeout(AWAITED)
                .otherwise(failure -> Json.object()
                        .put(
                                "keysError",
                                "The stop is in force, but the storage keys that are still out cannot be listed (%s). Stop again to list them"
                                        .formatted(failure.getMessage())));
    }

    private Future<ObjectNode> inTurn(Stop.Scope scope, Instant now) {
        if (waiting >= MAX_WAITING) {
            return failedFuture(Outage.unavailable("too many stops are waiting", null));
        }
        waiting++;
        Future<ObjectNode> found = latest.transform(before -> EventLoop.offload(() -> search(scope, now)))
                .andThen(done -> waiting--);
        latest = found;
        return found;
    }

    private ObjectNode search(Stop.Scope scope, Instant now) {
        var longest = new PriorityQueue<>(BY_END);
        var more = new AtomicLong();
        try (var reader = new LogReader(log)) {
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
        return PolarisJson.list(
                        "keys", longest.stream().sorted(BY_END.reversed()).map(LiveCredentials::describe))
                .put("moreKeys", more.get());
    }

    private static boolean covers(Stop.Scope scope, Subject holder) {
        Subject actor = holder.actor();
        return scope.covers(holder.principal(), actor == null ? null : actor.principal(), holder.job());
    }

    private static ObjectNode describe(KeysIssued keys) {
        Target table = keys.decision().action().targets().get(0);
        return Json.object()
                .put("table", table.path().toString())
                .put("keyId", keys.keyId())
                .put("expiresAt", keys.expiresAt().toString())
                .set(
                        "privileges",
                        Json.tree(table.needs().stream().map(Need::privilege).toList()));
    }
}
