package io.floegate.gateway.proxy;

import static io.vertx.core.Future.succeededFuture;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.config.Capability;
import io.floegate.gateway.config.StorageConfig;
import io.floegate.gateway.enforce.Enforcer;
import io.floegate.gateway.enforce.Recorder;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Outage;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.storage.Clearance;
import io.floegate.gateway.storage.Keys;
import io.floegate.gateway.storage.RelayedKeys;
import io.floegate.gateway.storage.Site;
import io.floegate.gateway.storage.Stores;
import io.floegate.gateway.upstream.MetadataReply;
import io.floegate.gateway.upstream.Sighting;
import io.floegate.gateway.upstream.UpstreamReply;
import io.floegate.projections.state.AccessState;
import io.vertx.core.Future;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Adds storage access to a table's reply, and serves the route for keys. */
final class StorageAccess {
    private final Stores stores;
    private final Enforcer enforcer;
    private final Recorder recorder;

    StorageAccess(Stores stores, Enforcer enforcer, Recorder recorder) {
        this.stores = stores;
        this.enforcer = enforcer;
        this.recorder = recorder;
    }

    /** Spark does not ask for keys unless it is told to, and PyIceberg always does, so asking makes no difference. */
    Future<Reply> withTable(Exchange exchange, ObjectPath table, UpstreamReply reply, MetadataReply metadata) {
        StorageConfig storage = exchange.upstream().config().storage();
        if (storage.type() == StorageConfig.Type.NONE || table.kind() != Kind.TABLE) {
            return succeededFuture(Replies.metadata(reply, metadata));
        }
        ObjectNode fields = Json.object();
        ObjectNode config = StorageSettings.base(storage, metadata.config());
        fields.set("config", config);
        exchange.upstream().sawRestrictions(exchange.permit(), table, metadata);
        // With the files, a client could read around the upstream's row filter and masks.
        return site(exchange, table, metadata)
                .filter(site -> !metadata.restrictsReads())
                .map(site -> Clearance.widest(enforcer, exchange.caller(), site))
                .orElse(succeededFuture(Optional.empty()))
                .compose(cleared -> {
                    if (cleared.isPresent() && storage.type() == StorageConfig.Type.SIGN) {
                        StorageSettings.addSigner(config, table);
                    }
                    return cleared.isEmpty() || storage.type() == StorageConfig.Type.SIGN
                            ? succeededFuture(Optional.<Keys>empty())
                            : keys(exchange, cleared.get(), metadata);
                })
                .map(keys -> {
                    keys.ifPresent(given -> StorageSettings.addKeys(fields, given, storage, table));
                    // Without an ETag, no client comes to keep keys past their end.
                    return Reply.of(200, metadata.rebuild(fields)).with("Cache-Control", "no-store");
                });
    }

    Future<Reply> credentials(Exchange exchange) {
        ObjectPath table = exchange.operation().path();
        StorageConfig storage = exchange.upstream().config().storage();
        ObjectNode fields = Json.object();
        fields.putArray("storage-credentials");
        if (storage.type() == StorageConfig.Type.NONE || storage.type() == StorageConfig.Type.SIGN) {
            return succeededFuture(Reply.json(200, fields));
        }
        Site site = site(exchange, table);
        return exchange.upstream()
                .requireUnrestricted(exchange.permit(), table)
                .compose(open -> Clearance.widest(enforcer, exchange.caller(), site))
                .compose(cleared -> cleared.map(clearance -> keys(exchange, clearance, null))
                        .orElseGet(() -> Clearance.require(
                                        enforcer, recorder, exchange.caller(), site, Privilege.TABLE_READ_DATA)
                                .map(Optional.empty())))
                .map(keys -> {
                    StorageSettings.addKeys(
                            fields,
                            keys.orElseThrow(() -> Refusal.forbidden(
                                    "There are no keys for %s that are as narrow and as short as the caller's rights"
                                            .formatted(table))),
                            storage,
                            table);
                    return Reply.json(200, fields.retain("storage-credentials")).with("Cache-Control", "no-store");
                });
    }

    private Site site(Exchange exchange, ObjectPath table) {
        AccessState state = enforcer.lastKnown();
        return Site.of(
                state, exchange.upstream().config(), table, exchange.caller().principal(), enforcer.now());
    }

    /** A table to whose files there is no access is still served, and so is one whose name has just passed to another. */
    private Optional<Site> site(Exchange exchange, ObjectPath table, MetadataReply metadata) {
        try {
            return Optional.of(site(exchange, table))
                    .filter(site -> Sighting.of(metadata)
                                    .locations()
                                    .indexOf(site.locations().get(0))
                            == 0);
        } catch (Refusal noAccess) {
            return Optional.empty();
        }
    }

    /** @param reply of the upstream, if the request was forwarded */
    private Future<Optional<Keys>> keys(Exchange exchange, Clearance clearance, @Nullable MetadataReply reply) {
        StorageConfig storage = exchange.upstream().config().storage();
        if (storage.type() == StorageConfig.Type.STS) {
            return stores.sessionKeys(clearance).map(Optional::of);
        }
        Decision decision = clearance.ruling().decision();
        return upstreamsKeys(exchange, clearance, reply)
                .map(found -> found.filter(keys ->
                        decision.until().filter(keys.expiresAt()::isAfter).isEmpty()))
                .compose(fit -> fit.map(keys -> recorder.keysIssued(
                                        decision, clearance.site().locations(), keys.id(), keys.expiresAt())
                                .map(fit))
                        .orElse(succeededFuture(fit)));
    }

    /** An upstream's keys for writing can also delete, so they go only to a caller who may do both. */
    private static Future<Optional<Keys>> upstreamsKeys(
            Exchange exchange, Clearance clearance, @Nullable MetadataReply reply) {
        Site site = clearance.site();
        if (site.object() == null) {
            return succeededFuture(
                    reply == null || !clearance.isComplete()
                            ? Optional.empty()
                            : RelayedKeys.in(reply.storageCredentials(), reply.config(), site));
        }
        if (!clearance.isComplete() && !exchange.upstream().config().storage().readLoginGetsReadKeys()) {
            return succeededFuture(Optional.empty());
        }
        return exchange.upstream()
                .loadWithKeys(
                        exchange.permit(), site.table(), clearance.isComplete() ? Capability.COMMIT : Capability.READ)
                .compose(loaded -> {
                    if (!loaded.succeeded()) {
                        throw Outage.unavailable(
                                "The catalog '%s' answered %d when asked for storage keys"
                                        .formatted(site.table().catalog(), loaded.status()),
                                null);
                    }
                    return EventLoop.process(loaded.body(), () -> MetadataReply.scan(loaded.body()));
                })
                .map(metadata -> {
                    Sighting seen = Sighting.of(metadata);
                    boolean decidedOn = seen.agreesWith(clearance.ruling().state(), site.table())
                            && !metadata.restrictsReads()
                            && !seen.locations().isEmpty()
                            && seen.locations().stream()
                                    .allMatch(location ->
                                            site.locations().stream().anyMatch(own -> own.covers(location)));
                    return decidedOn
                            ? RelayedKeys.in(metadata.storageCredentials(), metadata.config(), site)
                            : Optional.empty();
                });
    }
}
