package io.floegate.gateway.admin.catalogs;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.admin.call.AdminCall;
import io.floegate.gateway.admin.call.Directory;
import io.floegate.gateway.admin.call.Inputs;
import io.floegate.gateway.enforce.Decided;
import io.floegate.gateway.http.Fields;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Limits;
import io.floegate.gateway.http.Reply;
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

    public Future<Reply> start(AdminCall call) {
        return managed(call, call.body()).map(found -> {
            // The run outlasts the call, and its progress tells how it ended.
            var unused = found.value().sync().run();
            return Reply.json(202, progress(found.value())).decidedBy(found.decision());
        });
    }

    public Future<Reply> show(AdminCall call) {
        return managed(call, call.query())
                .map(found -> Reply.json(200, progress(found.value())).decidedBy(found.decision()));
    }

    private Future<Decided<Upstream>> managed(AdminCall call, Fields fields) {
        String catalog = Inputs.line("catalog", Inputs.only(fields, "catalog").text("catalog"), Limits.NAME_LENGTH);
        return call.inspect(authority -> {
            Directory.requireOnCatalog(authority, catalog, Privilege.CATALOG_MANAGE_ACCESS);
            return upstreams.of(ObjectPath.ofCatalog(catalog));
        });
    }

    private static ObjectNode progress(Upstream upstream) {
        return Json.object()
                .put("catalog", upstream.config().name())
                .setAll(upstream.sync().progress().toJson());
    }
}
