package io.floegate.gateway.proxy;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.floegate.eventlog.event.Landing;
import io.floegate.eventlog.event.Outcome;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Placement;
import io.floegate.gateway.enforce.LocationGuard;
import io.floegate.gateway.enforce.Recorder;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Outage;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.operation.Operation;
import io.floegate.gateway.operation.Route;
import io.floegate.gateway.operation.Step;
import io.floegate.gateway.upstream.MetadataReply;
import io.floegate.gateway.upstream.Sighting;
import io.floegate.gateway.upstream.UpstreamReply;
import io.vertx.core.Future;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Forwards a change, once, and records how it ended. The client is never told "failed" when it may have been applied. */
final class Writes {
    private static final Logger LOG = LoggerFactory.getLogger(Writes.class);

    private final Recorder recorder;
    private final StorageAccess storage;
    private final Purges purges;

    Writes(Recorder recorder, StorageAccess storage, Purges purges) {
        this.recorder = recorder;
        this.storage = storage;
        this.purges = purges;
    }

    Future<Reply> forward(Exchange permitted) {
        Exchange exchange = permitted.expecting(Landings.expected(permitted));
        return EventLoop.attempt(() -> {
                    pin(exchange);
                    if (makesTable(exchange) && exchange.upstream().config().guardsLocations()) {
                        LocationGuard.requireInventory(
                                exchange.permit().state(),
                                exchange.operation().path().catalog());
                    }
                    return purges.prepare(exchange);
                })
                .compose(
                        purge -> EventLoop.attempt(() -> exchange.forward(Map.of()))
                                .compose(
                                        reply -> reply.succeeded()
                                                ? applied(exchange, reply).eventually(purge)
                                                : notApplied(exchange, reply),
                                        failure -> unanswered(exchange, failure)),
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
        Future<MetadataReply> scanned = exchange.operation().route().answer() == Route.Answer.METADATA
                ? EventLoop.process(reply.body(), () -> MetadataReply.scan(reply.body()))
                        .compose(metadata -> exchange.upstream()
                                .withFileNamed(exchange.operation().path(), metadata))
                : succeededFuture();
        return scanned.transform(result -> {
            MetadataReply metadata = result.succeeded() ? result.result() : null;
            if (metadata == null) {
                return accept(exchange, reply, null);
            }
            return objectionToPlace(exchange, metadata)
                    .map(objection -> undo(exchange, reply, metadata, objection))
                    .orElseGet(() -> accept(exchange, reply, metadata));
        });
    }

    /** Where a new table lives is for the upstream or the registered file to say, so it can be checked only afterwards. */
    private static Optional<String> objectionToPlace(Exchange exchange, MetadataReply metadata) {
        if (!makesTable(exchange) || !exchange.upstream().config().guardsLocations()) {
            return Optional.empty();
        }
        ObjectPath table = exchange.operation().steps().get(0).path();
        List<Placement> places = metadata.locations().stream()
                .map(text -> Placement.ofDirectory(table, text))
                .toList();
        return new LocationGuard(exchange.permit().inquiry())
                .objections(places).stream().findFirst().flatMap(LocationGuard::describe);
    }

    private Future<Reply> undo(Exchange exchange, UpstreamReply reply, MetadataReply metadata, String objection) {
        Step step = exchange.operation().steps().get(0);
        String uuid = metadata.uuid();
        Future<Boolean> gone =
                step.type() == Step.Type.CREATE && uuid != null && !isRepeatedCreate(exchange, step, uuid)
                        ? exchange.upstream().undoCreate(exchange.permit(), step.path(), uuid)
                        : succeededFuture(step.type() == Step.Type.STAGE);
        return gone.compose(
                undone -> {
                    if (!undone) {
                        return accept(exchange, reply, metadata);
                    }
                    recorder.conclude(exchange.permit(), Outcome.REJECTED, reply.status(), List.of());
                    return failedFuture(Refusal.forbidden("%s is not created: %s".formatted(step.path(), objection)));
                },
                failure -> unanswered(
                        exchange,
                        Outage.noAnswer("%s may exist, though %s".formatted(step.path(), objection), failure)));
    }

    private Future<Reply> accept(Exchange exchange, UpstreamReply reply, @Nullable MetadataReply metadata) {
        Operation operation = exchange.operation();
        String uuid = metadata == null ? null : metadata.uuid();
        Consumer<List<Landing>> conclude =
                landings -> recorder.conclude(exchange.permit(), Outcome.COMMITTED, reply.status(), landings);
        // A transaction's new tables must be bound as created before they are looked at.
        boolean looksAfter = operation.route() == Route.COMMIT_TRANSACTION;
        if (!looksAfter) {
            conclude.accept(Landings.told(exchange, metadata));
        }
        Sighting seen = metadata == null || uuid == null ? null : Sighting.of(metadata);
        return Future.all(operation.steps().stream()
                        .filter(step -> !isRepeatedCreate(exchange, step, uuid))
                        .map(step -> exchange.upstream().ownChanges().applied(exchange.permit(), step, seen))
                        .toList())
                .compose(bound ->
                        looksAfter ? Landings.seenAfter(exchange).onSuccess(conclude::accept) : succeededFuture())
                .compose(recorded -> metadata == null
                        ? succeededFuture(Replies.shape(operation, reply))
                        : withStorage(exchange, reply, metadata));
    }

    /** A table that was made is a success even if its keys cannot be had; the client gets the cause when it next loads it. */
    private Future<Reply> withStorage(Exchange exchange, UpstreamReply reply, MetadataReply metadata) {
        if (!makesTable(exchange)) {
            return succeededFuture(Replies.metadata(reply, metadata));
        }
        Step step = exchange.operation().steps().get(0);
        Future<Reply> withKeys = EventLoop.attempt(() -> storage.withTable(exchange, step.path(), reply, metadata));
        return step.type() == Step.Type.STAGE
                ? withKeys
                : withKeys.otherwise(failure -> {
                    LOG.warn("No storage access for the new table {}: {}", step.path(), failure.getMessage());
                    return Replies.metadata(reply, metadata);
                });
    }

    private static boolean makesTable(Exchange exchange) {
        return exchange.operation().route() == Route.CREATE_TABLE
                || exchange.operation().route() == Route.REGISTER_TABLE;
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
        recorder.conclude(exchange.permit(), outcome, reply.status(), exchange.expected());
        return succeededFuture(Replies.error(exchange.operation(), reply));
    }

    private Future<Reply> unanswered(Exchange exchange, Throwable failure) {
        boolean neverActedOn = failure instanceof Outage outage && outage.safeToRepeat();
        recorder.conclude(
                exchange.permit(),
                failure instanceof Refusal ? Outcome.REJECTED : neverActedOn ? Outcome.NOT_FORWARDED : Outcome.UNKNOWN,
                null,
                exchange.expected());
        return failedFuture(failure);
    }
}
