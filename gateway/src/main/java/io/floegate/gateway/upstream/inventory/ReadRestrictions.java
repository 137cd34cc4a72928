package io.floegate.gateway.upstream.inventory;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.config.Capability;
import io.floegate.gateway.enforce.Permit;
import io.floegate.gateway.http.Outage;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.operation.Route;
import io.floegate.gateway.upstream.MetadataReply;
import io.floegate.gateway.upstream.Sighting;
import io.floegate.gateway.upstream.auth.UpstreamCall;
import io.floegate.gateway.upstream.transport.UpstreamClient;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Whether an upstream sends a caller {@code read-restrictions} with a table. Keys and signatures are asked for without a
 * load, so the last answer is kept for a while. Thread-safe.
 */
@Internal
public final class ReadRestrictions {
    private static final Duration ASKED_AGAIN_AFTER = Duration.ofMinutes(1);

    private record Reader(Id principal, Id table) {}

    private record Answer(boolean restricted, Instant at) {}

    private final Cache<Reader, Answer> answers =
            Caffeine.newBuilder().maximumSize(200_000).executor(Runnable::run).build();

    /** Notes what a load under this permit showed. */
    public void saw(Permit permit, ObjectPath table, MetadataReply reply) {
        readerOf(permit, table)
                .ifPresent(reader -> answers.put(
                        reader,
                        new Answer(reply.restrictsReads(), permit.decision().time())));
    }

    public Future<Void> require(UpstreamClient session, Permit permit, ObjectPath table) {
        return isRestricted(session, permit, table)
                .compose(restricted -> restricted
                        ? failedFuture(Refusal.forbidden(
                                "The catalog '%s' has read restrictions on %s, so its files are not open"
                                        .formatted(table.catalog(), table)))
                        : succeededFuture());
    }

    /** A job that is under way outlasts an outage of the upstream, on its last answer. A staged table has no restrictions. */
    private Future<Boolean> isRestricted(UpstreamClient session, Permit permit, ObjectPath table) {
        Optional<Reader> reader = readerOf(permit, table);
        if (reader.isEmpty()) {
            return succeededFuture(false);
        }
        Answer known = answers.getIfPresent(reader.get());
        Instant now = permit.decision().time();
        if (known != null && known.at().plus(ASKED_AGAIN_AFTER).isAfter(now)) {
            return succeededFuture(known.restricted());
        }
        return load(session, permit, table)
                .map(MetadataReply::restrictsReads)
                .recover(failure -> known != null && failure instanceof Outage
                        ? succeededFuture(known.restricted())
                        : failedFuture(failure))
                .onSuccess(restricted -> answers.put(reader.get(), new Answer(restricted, now)));
    }

    /** Under the caller's identity, on which the restrictions may depend. */
    private static Future<MetadataReply> load(UpstreamClient session, Permit permit, ObjectPath table) {
        return session.dialect()
                .compose(dialect -> session.load(
                        new UpstreamCall(Capability.READ, List.of(table), permit),
                        dialect.target(Route.LOAD_TABLE, table, Map.of("snapshots", "refs")),
                        Map.of()))
                .map(loaded -> Optional.ofNullable(loaded.seen())
                        .map(Sighting::metadata)
                        .orElseThrow(() -> loaded.reply().saysMissing(Kind.TABLE)
                                ? Refusal.missing(table)
                                : Outage.unavailable(
                                        "The catalog '%s' answered %d when asked for %s"
                                                .formatted(
                                                        table.catalog(),
                                                        loaded.reply().status(),
                                                        table),
                                        null)));
    }

    private static Optional<Reader> readerOf(Permit permit, ObjectPath table) {
        return permit.state()
                .bindings()
                .at(table)
                .map(binding -> new Reader(permit.decision().subject().principal(), binding.id()));
    }
}
