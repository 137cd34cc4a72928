package io.floegate.gateway.admin.catalogs;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.admin.call.AdminCall;
import io.floegate.gateway.admin.call.Directory;
import io.floegate.gateway.admin.call.Inputs;
import io.floegate.gateway.api.CatalogEndpoints.CatalogName;
import io.floegate.gateway.api.CatalogEndpoints.SyncRun;
import io.floegate.gateway.enforce.Decided;
import io.floegate.gateway.http.Limits;
import io.floegate.gateway.upstream.Upstream;
import io.floegate.gateway.upstream.Upstreams;
import io.vertx.core.Future;

/** Starts this node's look at every table of a catalog, and tells how far it has come. */
@Internal
public final class SyncCalls {
    private final Upstreams upstreams;

    public SyncCalls(Upstreams upstreams) {
        this.upstreams = upstreams;
    }

    public Future<Decided<SyncRun>> start(AdminCall call, CatalogName body) {
        return managed(call, body).map(found -> {
            // The run outlasts the call, and its progress tells how it ended.
            var unused = found.value().sync().run();
            return progress(found);
        });
    }

    public Future<Decided<SyncRun>> show(AdminCall call, CatalogName query) {
        return managed(call, query).map(SyncCalls::progress);
    }

    private Future<Decided<Upstream>> managed(AdminCall call, CatalogName name) {
        String catalog = Inputs.line("catalog", name.catalog(), Limits.NAME_LENGTH);
        return call.inspect(authority -> {
            Directory.requireOnCatalog(authority, catalog, Privilege.CATALOG_MANAGE_ACCESS);
            return upstreams.of(ObjectPath.ofCatalog(catalog));
        });
    }

    private static Decided<SyncRun> progress(Decided<Upstream> found) {
        Upstream upstream = found.value();
        return new Decided<>(
                upstream.sync().progress().describe(upstream.config().name()), found.decision());
    }
}
