package io.floegate.gateway.admin.catalogs;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Shadow;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.admin.call.AdminCall;
import io.floegate.gateway.admin.call.Directory;
import io.floegate.gateway.api.CatalogEndpoints.CatalogList;
import io.floegate.gateway.api.CatalogEndpoints.CatalogView;
import io.floegate.gateway.config.CatalogConfig;
import io.floegate.gateway.enforce.Decided;
import io.floegate.gateway.upstream.Upstream;
import io.floegate.gateway.upstream.Upstreams;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.function.Predicate;

/** Lists the catalogs that this node serves and the caller can see. Their upstreams' addresses stay private. */
@Internal
public record CatalogListCalls(Upstreams upstreams) {
    public Future<Decided<CatalogList>> list(AdminCall call) {
        return call.inspect(authority -> {
            Directory.requireLogin(authority);
            Predicate<Target> sees = authority.inquiry().filter(call.action());
            return new CatalogList(upstreams.all().stream()
                    .map(Upstream::config)
                    .filter(catalog -> sees.test(Target.of(ObjectPath.ofCatalog(catalog.name()), Need.SEE)))
                    .map(catalog -> describe(catalog, authority.now()))
                    .toList());
        });
    }

    private static CatalogView describe(CatalogConfig catalog, Instant now) {
        Shadow shadow = catalog.shadow();
        return new CatalogView(
                catalog.name(),
                catalog.environment(),
                catalog.readOnly(),
                shadow != null && shadow.onAt(now) ? shadow.until() : null);
    }
}
