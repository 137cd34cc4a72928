package io.floegate.gateway.admin;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.model.Privilege;
import io.floegate.gateway.enforce.Authority;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.vertx.core.Future;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Catalogs in the management API. They come from the configuration, so here they can only be read. */
final class CatalogCalls {
    private CatalogCalls() {}

    static Future<Reply> list(AdminCall call) {
        return call.read(authority -> {
            Directory.requireOnService(authority, Privilege.CATALOG_LIST);
            return PolarisJson.list(
                    "catalogs",
                    new TreeMap<>(authority.state().realm().catalogs())
                            .entrySet().stream()
                                    .map(catalog -> PolarisJson.catalog(catalog.getKey(), catalog.getValue())));
        });
    }

    static Future<Reply> get(AdminCall call) {
        String name = call.parameter("catalog");
        return call.read(authority -> {
            Directory.requireOnCatalog(authority, name, Privilege.CATALOG_READ_PROPERTIES);
            return PolarisJson.catalog(
                    name, requireNonNull(authority.state().realm().catalogs().get(name)));
        });
    }

    static Future<Reply> create(AdminCall call) {
        return refuse(call, authority -> Directory.requireOnService(authority, Privilege.CATALOG_CREATE));
    }

    static Future<Reply> update(AdminCall call) {
        return refuse(
                call,
                authority -> Directory.requireOnCatalog(
                        authority, call.parameter("catalog"), Privilege.CATALOG_WRITE_PROPERTIES));
    }

    static Future<Reply> delete(AdminCall call) {
        return refuse(
                call,
                authority -> Directory.requireOnCatalog(authority, call.parameter("catalog"), Privilege.CATALOG_DROP));
    }

    private static Future<Reply> refuse(AdminCall call, Consumer<Authority> check) {
        return call.perform(403, edit -> {
            check.accept(edit.authority());
            throw Refusal.forbidden("Catalogs are read-only here: change them in the gateway's configuration file");
        });
    }
}
