package io.floegate.gateway.proxy;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.enforce.Enforcer;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.operation.Operation;
import io.floegate.gateway.upstream.Inventory;
import io.floegate.gateway.upstream.Sighting;
import io.floegate.gateway.upstream.UpstreamReply;
import io.floegate.gateway.upstream.inventory.StandInUuid;
import io.floegate.projections.state.AccessState;
import io.vertx.core.Future;
import java.util.Map;

/** Forwards the requests that change nothing, lists aside. */
final class Reads {
    private static final int TRIES = 4;

    private final Enforcer enforcer;
    private final Admission admission;
    private final ScanPlans plans;
    private final StorageAccess storage;

    Reads(Enforcer enforcer, Admission admission, ScanPlans plans, StorageAccess storage) {
        this.enforcer = enforcer;
        this.storage = storage;
        this.admission = admission;
        this.plans = plans;
    }

    Future<Reply> forward(Exchange exchange) {
        exchange.upstream().requirePinned();
        return switch (exchange.operation().route()) {
            case LOAD_TABLE, LOAD_VIEW -> load(exchange, TRIES);
            // Admission has just looked it up.
            case TABLE_EXISTS, VIEW_EXISTS, NAMESPACE_EXISTS -> succeededFuture(Reply.empty(204));
            case PLAN_SCAN, FETCH_PLAN, CANCEL_PLAN, FETCH_TASKS -> plans.forward(exchange);
            case LOAD_GENERIC_TABLE -> loadGeneric(exchange);
            case LOAD_CREDENTIALS -> storage.credentials(exchange);
            case SIGN_REQUEST -> storage.sign(exchange);
            default -> exchange.forward(Map.of()).map(reply -> Replies.shape(exchange, reply));
        };
    }

    private Future<Reply> load(Exchange exchange, int tries) {
        Operation operation = exchange.operation();
        return exchange.load().compose(loaded -> {
            UpstreamReply reply = loaded.reply();
            Sighting seen = loaded.seen();
            if (reply.status() == 304) {
                return succeededFuture(
                        Reply.empty(304).with("ETag", reply.headers().get("ETag")));
            }
            if (seen == null) {
                boolean generic = exchange.permit()
                        .state()
                        .bindings()
                        .at(operation.path())
                        .filter(known -> StandInUuid.isGeneric(known.uuid()))
                        .isPresent();
                if (reply.saysMissing(operation.path().kind()) && !generic) {
                    // The answer does not depend on this, so it does not wait for it.
                    exchange.upstream()
                            .inventory()
                            .observe(
                                    operation.path(),
                                    Sighting.NOTHING,
                                    exchange.permit().state());
                }
                return succeededFuture(Replies.error(exchange, reply));
            }
            return release(exchange, reply, seen, tries);
        });
    }

    private static Future<Reply> loadGeneric(Exchange exchange) {
        ObjectPath path = exchange.operation().path();
        return exchange.forward(Map.of()).map(reply -> {
            if (reply.succeeded()
                    && !Sighting.ofGeneric(path, reply.json().path("table"))
                            .agreesWith(exchange.permit().state(), path)) {
                throw Inventory.keepsChanging(path);
            }
            return Replies.shape(exchange, reply);
        });
    }

    /** Not a byte goes on unless it is of the object that was decided on. */
    private Future<Reply> release(Exchange exchange, UpstreamReply reply, Sighting seen, int tries) {
        ObjectPath path = exchange.operation().path();

        AccessState decidedOn = exchange.permit().state();
        Inventory inventory = exchange.upstream().inventory();
        if (!seen.agreesWith(decidedOn, path)) {
            return tries == 0
                    ? failedFuture(Inventory.keepsChanging(path))
                    : inventory
                            .observe(path, seen, decidedOn)
                            .compose(observed -> decideAgain(exchange, reply, seen, tries));
        }
        return inventory.locate(path, seen).compose(located -> {
            // Recording a table's columns or location can bring it tags.
            if (TableLabels.tagsOf(decidedOn, path).containsAll(TableLabels.tagsOf(enforcer.lastKnown(), path))) {
                return storage.withTable(exchange, path, reply, requireNonNull(seen.metadata()));
            }
            return tries == 0 ? failedFuture(Inventory.keepsChanging(path)) : decideAgain(exchange, reply, seen, tries);
        });
    }

    private Future<Reply> decideAgain(Exchange exchange, UpstreamReply reply, Sighting seen, int tries) {
        return admission
                .admit(exchange.caller(), exchange.operation())
                .compose(permit -> Admission.underDecision(
                        permit,
                        () -> seen.agreesWith(
                                        permit.state(), exchange.operation().path())
                                ? release(exchange.under(permit), reply, seen, tries - 1)
                                : load(exchange.under(permit), tries - 1)));
    }
}
