package io.floegate.gateway.proxy;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.floegate.eventlog.event.Outcome;
import io.floegate.gateway.enforce.Recorder;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Outage;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.operation.Operation;
import io.floegate.gateway.operation.Route;
import io.floegate.gateway.operation.Step;
import io.floegate.gateway.upstream.MetadataReply;
import io.floegate.gateway.upstream.UpstreamReply;
import io.vertx.core.Future;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Forwards a change, once, and records how it ended. The client is never told "failed" when it may have been applied. */
final class Writes {
    private final Recorder recorder;

    Writes(Recorder recorder) {
        this.recorder = recorder;
    }

    Future<Reply> forward(Exchange exchange) {
        return EventLoop.attempt(() -> {
                    pin(exchange);
                    return exchange.forward(Map.of());
                })
                .compose(
                        reply -> reply.succeeded() ? applied(exchange, reply) : notApplied(exchange, reply),
                        failure -> unanswered(exchange, failure));
    }

    private static void pin(Exchange exchange) {
        for (Step step : exchange.operation().steps()) {
            if (step.requirements() != null) {
                step.pinTo(exchange.permit()
                        .state()
                        .bindings()
                        .at(step.path())
                        .orElseThrow(() -> Refusal.missing(step.path()))
                        .uuid());
            }
        }
    }

    private Future<Reply> applied(Exchange exchange, UpstreamReply reply) {
        Operation operation = exchange.operation();
        Future<MetadataReply> scanned = operation.route().answer() == Route.Answer.METADATA
                ? EventLoop.process(reply.body(), () -> MetadataReply.scan(reply.body()))
                : succeededFuture();
        return scanned.transform(result -> {
            MetadataReply metadata = result.succeeded() ? result.result() : null;
            String uuid = metadata == null ? null : metadata.uuid();
            recorder.conclude(
                    exchange.permit(),
                    Outcome.COMMITTED,
                    reply.status(),
                    uuid,
                    metadata == null ? null : metadata.previousMetadataLocation(),
                    metadata == null ? null : metadata.metadataLocation());
            return Future.all(operation.steps().stream()
                            .filter(step -> !isRepeatedCreate(exchange, step, uuid))
                            .map(step -> exchange.upstream().inventory().applied(exchange.permit(), step, uuid))
                            .toList())
                    .map(recorded ->
                            metadata == null ? Replies.shape(operation, reply) : Replies.metadata(reply, metadata));
        });
    }

    /** In a plain create the upstream picks the UUID, so a known one is its stored answer to an Idempotency-Key. */
    private static boolean isRepeatedCreate(Exchange exchange, Step step, @Nullable String uuid) {
        Route route = exchange.operation().route();
        return (route == Route.CREATE_TABLE || route == Route.CREATE_VIEW)
                && exchange.permit()
                        .state()
                        .bindings()
                        .at(step.path())
                        .filter(known -> known.uuid().equals(uuid))
                        .isPresent();
    }

    private Future<Reply> notApplied(Exchange exchange, UpstreamReply reply) {
        Outcome outcome = reply.status() == 409
                ? Outcome.CONFLICT
                : reply.status() / 100 == 4 ? Outcome.REJECTED : Outcome.UNKNOWN;
        recorder.conclude(exchange.permit(), outcome, reply.status(), null, null, null);
        return succeededFuture(Replies.error(exchange.operation(), reply));
    }

    private Future<Reply> unanswered(Exchange exchange, Throwable failure) {
        boolean neverActedOn = failure instanceof Outage outage && outage.safeToRepeat();
        recorder.conclude(
                exchange.permit(),
                failure instanceof Refusal ? Outcome.REJECTED : neverActedOn ? Outcome.NOT_FORWARDED : Outcome.UNKNOWN);
        return failedFuture(failure);
    }
}
