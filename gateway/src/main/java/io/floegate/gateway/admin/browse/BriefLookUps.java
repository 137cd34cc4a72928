package io.floegate.gateway.admin.browse;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.admin.Locator;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Outage;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Queue;
import java.util.function.Supplier;

/**
 * Look-ups that are given up after a few seconds. One that was given up still holds its connection, so a principal has only a few
 * under way in each catalog, and its others wait unsent. Owned by one event loop.
 */
@Internal
public final class BriefLookUps {
    private static final int AT_ONCE = 8;

    private final Map<Asker, Lane> lanes = new HashMap<>();

    private record Asker(Id principal, String catalog) {}

    private static final class Lane {
        final Queue<Promise<Void>> waiting = new ArrayDeque<>();
        int running;
    }

    <T> Future<T> run(Id principal, ObjectPath about, Supplier<Future<T>> lookUp) {
        var asker = new Asker(principal, about.catalog());
        Lane lane = lanes.computeIfAbsent(asker, unused -> new Lane());
        Promise<Void> turn = Promise.promise();
        boolean waits = lane.running >= AT_ONCE;
        if (waits) {
            lane.waiting.add(turn);
        } else {
            lane.running++;
            turn.complete();
        }
        Future<T> answer =
                turn.future().compose(come -> EventLoop.attempt(lookUp).andThen(over -> leave(asker, lane)));
        return Locator.briefly(about, answer)
                .andThen(over -> lane.waiting.remove(turn))
                .recover(failure -> Future.failedFuture(
                        waits && !answer.isComplete()
                                ? Outage.timedOut(
                                        failure.getMessage() + ", counting the wait behind your earlier look-ups",
                                        failure)
                                : failure));
    }

    private void leave(Asker asker, Lane lane) {
        Promise<Void> next = lane.waiting.poll();
        if (next != null) {
            EventLoop.later(next::complete);
        } else if (--lane.running == 0) {
            lanes.remove(asker);
        }
    }
}
