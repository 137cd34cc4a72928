package io.floegate.gateway.doctor;

import io.floegate.gateway.config.CatalogConfig;

/**
 * Trino reads whatever files a table's manifests name, and a writer chooses those. Only credentials that are confined to the table
 * stop that. The gateway cannot see whether Trino has others, so the finding names the setting even where it can vend some.
 */
final class TrinoCheck {
    private static final String CHECK = "trino-storage";
    private static final String SETTING =
            "set iceberg.rest-catalog.vended-credentials-enabled=true in Trino's catalog, and take away its own keys or role for the store";

    private TrinoCheck() {}

    /** For a catalog that a Trino cluster serves. */
    static Finding of(CatalogConfig catalog) {
        return !catalog.storage().vendsCredentials()
                ? Finding.warn(
                        catalog.name(),
                        CHECK,
                        "The catalog vends no credentials, so Trino needs its own. With those, whoever can write one table can have Trino read any other's files",
                        "Give the catalog a 'storage' of the type sts, adls, gcs or relay. Then " + SETTING)
                : Finding.ok(
                        catalog.name(),
                        CHECK,
                        "The catalog vends credentials, but whether Trino uses only those cannot be checked. To keep a writer from reading other tables' files, "
                                + SETTING);
    }
}
