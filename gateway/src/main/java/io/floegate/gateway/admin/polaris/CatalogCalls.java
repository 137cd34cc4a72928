package io.floegate.gateway.admin.polaris;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.admin.call.AdminCall;
import io.floegate.gateway.admin.call.Directory;
import io.floegate.gateway.admin.call.NameCandidates;
import io.floegate.gateway.admin.call.PolarisJson;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.vertx.core.Future;
import java.util.TreeMap;

/** Catalogs in the management API. They come from the configuration, so here they can only be read. */
@Internal
public final class CatalogCalls {
    private CatalogCalls() {}

    public static Future<Reply> list(AdminCall call) {
        return call.read(authority -> {
            Directory.requireOnService(authority, Privilege.CATALOG_LIST);
            return PolarisJson.list(
                    "catalogs",
                    new TreeMap<>(authority.state().realm().catalogs())
                            .entrySet().stream()
                                    .map(catalog -> PolarisJson.catalog(catalog.getKey(), catalog.getValue())));
        });
    }

    public static Future<Reply> get(AdminCall call) {
        String name = call.parameter("catalog");
        return call.read(authority -> {
            Directory.requireOnCatalog(authority, name, Privilege.CATALOG_READ_PROPERTIES);
            return PolarisJson.catalog(
                    name, requireNonNull(authority.state().realm().catalogs().get(name)));
        });
    }

    /** No privilege would let it pass, so the refusal names none. */
    public static Future<Reply> refuseChange(AdminCall call) {
        String name = call.optionalParameter("catalog");
        return call.perform(403, edit -> {
            if (name == null) {
                Directory.requireLogin(edit.authority());
            } else {
                NameCandidates.of(ObjectPath.ofCatalog(name)).permitted(edit.authority(), path -> Need.SEE);
            }
            throw Refusal.forbidden("Catalogs are read-only here: change them in the gateway's configuration file");
        });
    }
}
