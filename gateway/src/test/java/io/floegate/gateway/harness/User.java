package io.floegate.gateway.harness;

import io.floegate.eventlog.model.Id;
import io.floegate.gateway.sandbox.LocalFileIO;
import java.util.HashMap;
import java.util.Map;
import org.apache.iceberg.rest.RESTCatalog;

/**
 * A principal that is logged in.
 *
 * @param role a catalog role of its own
 * @param http for any path of the gateway
 */
public record User(Id id, String name, String secret, Id role, String token, Client http) {
    /** For paths under the prefix of the test catalog, such as {@code /namespaces}. */
    public Client catalog() {
        return http.under("/v1/" + Rig.CATALOG);
    }

    /** Iceberg's own client, logged in with the secret. */
    public RESTCatalog iceberg() {
        return icebergWith(Map.of("credential", name + ":" + secret));
    }

    public RESTCatalog icebergWith(Map<String, String> login) {
        var settings = new HashMap<>(Map.of(
                "uri",
                http.base().toString(),
                "warehouse",
                Rig.CATALOG,
                "oauth2-server-uri",
                http.base() + "/v1/oauth/tokens",
                "io-impl",
                LocalFileIO.class.getName()));
        settings.putAll(login);
        var catalog = new RESTCatalog();
        catalog.initialize(name, settings);
        return catalog;
    }
}
