package io.floegate.gateway.admin;

import io.floegate.eventlog.chain.Keyring;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.kafka.LogUnavailableException;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.reader.KeyUse;
import io.floegate.eventlog.seal.RealmKey;
import io.floegate.gateway.admin.call.AdminCall;
import io.floegate.gateway.admin.call.AdminRoutes;
import io.floegate.gateway.admin.call.Directory;
import io.floegate.gateway.api.RealmKeyEndpoints;
import io.floegate.gateway.api.RealmKeyEndpoints.KeyRetirement;
import io.floegate.gateway.api.RealmKeyEndpoints.RealmKeyList;
import io.floegate.gateway.api.RealmKeyEndpoints.RealmKeyView;
import io.floegate.gateway.api.RealmKeyEndpoints.RetiredKey;
import io.floegate.gateway.enforce.Administration;
import io.floegate.gateway.enforce.Authority;
import io.floegate.gateway.enforce.Decided;
import io.floegate.gateway.http.Call;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Outage;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.identity.Caller;
import io.floegate.gateway.identity.Service;
import io.vertx.core.Future;
import java.time.Duration;
import java.time.Instant;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Lists the realm's keys by their ids, and retires one. */
public final class RealmKeyApi implements Service {
    public static final String MOUNT = "/api/floegate/v1/keys";

    /** Long enough to notice a node that serves requests. One that is idle loses nothing by becoming unready. */
    private static final Duration UNUSED_FOR = Duration.ofSeconds(5);

    private final AdminRoutes routes;
    private final LogSettings log;
    private final Supplier<Keyring> keyring;

    public RealmKeyApi(Administration administration, LogSettings log, Supplier<Keyring> keyring) {
        this.routes = new AdminRoutes(administration, MOUNT);
        this.log = log;
        this.keyring = keyring;
        routes.add(RealmKeyEndpoints.LIST, this::list);
        routes.add(RealmKeyEndpoints.RETIRE, this::retire);
    }

    @Override
    public Future<Reply> serve(Call call, Caller caller) {
        return routes.serve(call, caller);
    }

    private Future<Decided<RealmKeyList>> list(AdminCall call) {
        return call.inspect(authority -> {
            Directory.requireOnService(authority, Privilege.SERVICE_MANAGE_ACCESS);
            Keyring known = keyring.get();
            // A node that is ready holds every key that the log names.
            return new RealmKeyList(Stream.concat(Stream.of(log.key()), log.previousKeys().stream())
                    .map(RealmKey::id)
                    .distinct()
                    .map(id -> new RealmKeyView(
                            id,
                            known.active().contains(id)
                                    ? "active"
                                    : known.retired().containsKey(id) ? "retired" : "unannounced",
                            id.equals(log.key().id()),
                            known.retired().get(id)))
                    .toList());
        });
    }

    private Future<Decided<RetiredKey>> retire(AdminCall call, KeyRetirement body) {
        String id = body.id();
        return call.rehearse(authority -> requireRetirable(authority, id))
                .compose(allowed -> EventLoop.offload(() -> !body.force() && inUse(id, allowed.value())))
                .compose(inUse -> call.change(edit -> {
                    requireRetirable(edit.authority(), id);
                    if (inUse) {
                        throw new Refusal(
                                409,
                                "ConflictException",
                                "A node has sealed with the key %s in the last %d seconds. Give every node the new key first, or force it, which makes such nodes unready"
                                        .formatted(id, UNUSED_FOR.toSeconds()));
                    }
                    edit.emit(new AccessEvent.KeyRetired(id));
                    return new RetiredKey(id, "retired");
                }));
    }

    private boolean inUse(String id, Instant now) {
        try {
            return KeyUse.sealedSince(log, id, now.minus(UNUSED_FOR));
        } catch (LogUnavailableException e) {
            throw Outage.unavailable("The event log cannot be read: " + e.getMessage(), e);
        }
    }

    /** No error quotes what was given before it is known for an id: it might be the key itself. */
    private Instant requireRetirable(Authority authority, String id) {
        Directory.requireOnService(authority, Privilege.SERVICE_MANAGE_ACCESS);
        if (!keyring.get().active().contains(id)) {
            throw Refusal.notFound("No active key has that id; 'floegate key list' shows them");
        }
        if (id.equals(log.key().id())) {
            throw Refusal.badRequest(
                    "This node seals with the key %s. Ask a node that has the new one as its key".formatted(id));
        }
        return authority.now();
    }
}
