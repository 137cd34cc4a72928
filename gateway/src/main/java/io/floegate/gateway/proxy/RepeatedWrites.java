package io.floegate.gateway.proxy;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.event.Idempotency;
import io.floegate.eventlog.event.Outcome;
import io.floegate.eventlog.model.Id;
import io.floegate.gateway.enforce.Permit;
import io.floegate.gateway.enforce.Recorder;
import io.floegate.gateway.http.Call;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Outage;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.identity.Caller;
import io.floegate.gateway.operation.Operation;
import io.floegate.projections.activity.KeyedAttempts;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives a write that is repeated with its {@code Idempotency-Key} the first attempt's answer, on any node. A repeat is not
 * decided, recorded or sent again. Above all it is not refused: Iceberg's Java client would then delete the files of a
 * commit that was applied.
 */
final class RepeatedWrites {
    private static final Duration POLL = Duration.ofMillis(100);
    private static final int POLLS = 100;

    private final KeyedAttempts attempts;
    private final Recorder recorder;
    private final RepeatReplies answers;

    RepeatedWrites(KeyedAttempts attempts, Recorder recorder, RepeatReplies answers) {
        this.attempts = attempts;
        this.recorder = recorder;
        this.answers = answers;
    }

    /** Admits and forwards the operation, unless it is a repeat. */
    Future<Reply> serve(
            Call call,
            Caller caller,
            Operation operation,
            Supplier<Future<Permit>> admit,
            Function<Permit, Future<Reply>> forward) {
        Idempotency key = requireNonNull(operation.idempotency());
        Function<Optional<Id>, Future<Reply>> repeat = own ->
                awaitOutcome(key, own.orElse(null), POLLS).compose(first -> answers.to(call, caller, operation, first));
        return other(key, null)
                .compose(earlier -> earlier.isPresent()
                        ? repeat.apply(Optional.empty())
                        // Each of two that race is on the record before it looks again, so at least one sees the other.
                        : admit.get()
                                .compose(
                                        permit -> other(key, permit.decision().id())
                                                .transform(rival -> {
                                                    if (rival.succeeded()
                                                            && rival.result().isEmpty()) {
                                                        return forward.apply(permit);
                                                    }
                                                    recorder.conclude(permit, Outcome.NOT_FORWARDED);
                                                    return rival.failed()
                                                            ? failedFuture(rival.cause())
                                                            : repeat.apply(Optional.of(permit.decision()
                                                                    .id()));
                                                }),
                                        failure -> {
                                            if (!(failure instanceof Refusal refusal)) {
                                                return failedFuture(failure);
                                            }
                                            Id own = refusal.decision().orElse(null);
                                            return other(key, own)
                                                    .compose(rival -> rival.isPresent()
                                                            ? repeat.apply(Optional.ofNullable(own))
                                                            : failedFuture(failure));
                                        }));
    }

    /** Whether a write with this key may have been applied, for a caller whose token has ended since. */
    Future<Boolean> mayHaveLanded(String key) {
        return find(key, null, null)
                .map(found -> found.stream()
                        .anyMatch(attempt -> attempt.event().decision().allowed()));
    }

    private Future<KeyedAttempts.Attempt> awaitOutcome(Idempotency key, @Nullable Id own, int polls) {
        return other(key, own).compose(found -> {
            KeyedAttempts.Attempt first = found.orElseThrow(() -> Outage.unavailable(
                    "Another request with this Idempotency-Key was under way, and neither was forwarded", null));
            return first.outcome() != null || !first.event().decision().allowed() || polls == 0
                    ? succeededFuture(first)
                    : requireNonNull(Vertx.currentContext())
                            .owner()
                            .timer(POLL.toMillis())
                            .compose(over -> awaitOutcome(key, own, polls - 1));
        });
    }

    /** One that was allowed counts before one that was refused. */
    private Future<Optional<KeyedAttempts.Attempt>> other(Idempotency key, @Nullable Id own) {
        return find(key.key(), key.request(), own)
                .map(found -> found.stream()
                        .min(Comparator.comparing(
                                attempt -> !attempt.event().decision().allowed())));
    }

    private Future<List<KeyedAttempts.Attempt>> find(String key, @Nullable String request, @Nullable Id own) {
        return EventLoop.resume(attempts.find(key, request, own))
                .recover(failure -> failedFuture(
                        Outage.unavailable("The event log is unavailable: " + failure.getMessage(), failure)));
    }
}
