package io.floegate.gateway.enforce;

import static io.vertx.core.Future.failedFuture;

import io.floegate.eventlog.kafka.LogUnavailableException;
import io.floegate.eventlog.kafka.UnknownOutcomeException;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Outage;
import io.vertx.core.Future;
import java.util.concurrent.CompletionStage;

/** Says what a failure of the log means for the caller. */
final class LogFailures {
    private LogFailures() {}

    static <T> Future<T> resume(CompletionStage<T> stage) {
        return EventLoop.resume(stage).recover(failure -> {
            if (failure instanceof UnknownOutcomeException) {
                return failedFuture(Outage.timedOut(
                        "Kafka did not confirm the change, so its outcome is unknown: " + failure.getMessage(),
                        failure));
            }
            return failedFuture(failure instanceof LogUnavailableException ? unavailable(failure) : failure);
        });
    }

    static Outage unavailable(Throwable cause) {
        return Outage.unavailable("The event log is unavailable: " + cause.getMessage(), cause);
    }
}
