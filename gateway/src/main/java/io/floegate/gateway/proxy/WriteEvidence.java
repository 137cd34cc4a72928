package io.floegate.gateway.proxy;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.floegate.eventlog.event.ObjectChange;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Outage;
import io.floegate.gateway.operation.Route;
import io.floegate.gateway.operation.Step;
import io.floegate.gateway.upstream.MetadataReply;
import io.floegate.gateway.upstream.Sighting;
import io.floegate.gateway.upstream.Upstream;
import io.floegate.gateway.upstream.UpstreamReply;
import io.floegate.gateway.upstream.inventory.StandInUuid;
import io.vertx.core.Future;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Tells a reply that shows that a write was applied from a page that only has a good status. */
final class WriteEvidence {
    private WriteEvidence() {}

    /**
     * For a reply with a 2xx status: the table or view that it holds, if it should hold one. It fails with a 502 unless
     * the reply is Iceberg's answer about the very object.
     */
    static Future<Optional<Sighting>> of(Exchange exchange, UpstreamReply reply) {
        Step step = exchange.operation().steps().get(0);
        Future<Optional<Sighting>> shown =
                EventLoop.attempt(() -> switch (exchange.operation().route().answer()) {
                    case METADATA ->
                        EventLoop.process(reply.body(), () -> MetadataReply.scan(reply.body()))
                                .compose(metadata -> exchange.upstream().withFileNamed(step.path(), metadata))
                                .map(Sighting::of)
                                .compose(seen -> require(
                                        step.type() != Step.Type.UPDATE || isExpected(change(exchange, step), seen),
                                        Optional.of(seen)));
                    case GENERIC_TABLE ->
                        succeededFuture(Optional.of(
                                Sighting.ofGeneric(step.path(), reply.json().path("table"))));
                    case PLAIN ->
                        require(
                                step.type() == Step.Type.CREATE
                                        ? reply.describes(step.path())
                                        : Stream.of("updated", "removed")
                                                .anyMatch(list ->
                                                        reply.json().path(list).isArray()),
                                Optional.empty());
                    default -> withoutBody(exchange, reply).compose(applied -> require(applied, Optional.empty()));
                });
        return shown.recover(failure -> failedFuture(Outage.noAnswer(
                "The catalog '%s' answered %d, but did not show that it made the change, so the outcome is unknown"
                        .formatted(step.path().catalog(), reply.status()),
                failure)));
    }

    /** Whether the upstream shows by now what the change would have left, and nothing else could. */
    static Future<Boolean> isShown(Upstream upstream, Step.Type type, ObjectChange change) {
        ObjectPath path = Objects.requireNonNullElse(change.renameTo(), change.path());
        return upstream.lookWithSnapshots(path)
                .compose(seen -> EventLoop.offload(() -> {
                    boolean same = change.uuid() != null && change.uuid().equals(seen.uuid());
                    return switch (type) {
                        case DROP -> !seen.exists() || (seen.uuid() != null && !same);
                        case RENAME, CREATE -> same;
                        case UPDATE ->
                            same
                                    && !change.snapshots().isEmpty()
                                    && seen.snapshotTimes().keySet().containsAll(change.snapshots());
                        case STAGE, OVERWRITE -> false;
                    };
                }));
    }

    /** A transaction lands whole, so one table's snapshot will do. */
    static int markedAmong(List<ObjectChange> changes) {
        return IntStream.range(0, changes.size())
                .filter(i -> !changes.get(i).snapshots().isEmpty())
                .findFirst()
                .orElse(0);
    }

    private static boolean isExpected(ObjectChange change, Sighting seen) {
        String expected = change.uuid();
        return expected == null || StandInUuid.is(expected) || expected.equals(seen.uuid());
    }

    /**
     * The specification's answer is 204. Some servers send 200 with nothing, as a proxy might; and an upstream's answer to
     * an Idempotency-Key may be a stored one, about an earlier holder of the name. Then the upstream is asked.
     */
    private static Future<Boolean> withoutBody(Exchange exchange, UpstreamReply reply) {
        List<Step> steps = exchange.operation().steps();
        boolean transaction = exchange.operation().route() == Route.COMMIT_TRANSACTION;
        if (reply.status() == 204 && (transaction || exchange.operation().idempotency() == null)) {
            return succeededFuture(true);
        }
        if (reply.body().length() > 0) {
            return succeededFuture(false);
        }
        int index = markedAmong(steps.stream().map(Step::change).toList());
        Step step = steps.get(index);
        String base = exchange.expected().get(index).baseMetadataLocation();
        return step.type() == Step.Type.UPDATE && step.change().snapshots().isEmpty()
                ? exchange.upstream()
                        .lookWithSnapshots(step.path())
                        .map(seen -> base != null && seen.metadataFile() != null && !base.equals(seen.metadataFile()))
                : isShown(exchange.upstream(), step.type(), change(exchange, step));
    }

    private static ObjectChange change(Exchange exchange, Step step) {
        return Admission.changeOf(step, exchange.permit().state());
    }

    private static <T> Future<T> require(boolean shown, T value) {
        return shown ? succeededFuture(value) : failedFuture("The reply is not about the object");
    }
}
