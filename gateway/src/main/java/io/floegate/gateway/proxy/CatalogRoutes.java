package io.floegate.gateway.proxy;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.http.Call;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.identity.Caller;
import io.floegate.gateway.identity.Service;
import io.vertx.core.Future;
import io.vertx.core.MultiMap;
import java.util.regex.Pattern;

/**
 * The part of the catalog API under one base path.
 *
 * @param generic whether it is that of Polaris's generic tables, or else Iceberg's own
 */
@Internal
public record CatalogRoutes(Service catalogs, boolean generic) implements Service {
    private static final Pattern GENERIC = Pattern.compile("/[^/]+/namespaces/[^/]+/generic-tables");

    @Override
    public Future<Reply> serve(Call call, Caller caller) {
        if (generic != GENERIC.matcher(call.path()).lookingAt()) {
            throw Refusal.notFound("No such route: " + call);
        }
        return catalogs.serve(call, caller);
    }

    @Override
    public Future<Reply> refuseLogin(MultiMap headers, Refusal refusal) {
        return catalogs.refuseLogin(headers, refusal);
    }
}
