package io.floegate.gateway.doctor;

import static io.vertx.core.Future.succeededFuture;

import io.floegate.gateway.config.CatalogConfig;
import io.floegate.gateway.config.StorageConfig;
import io.floegate.gateway.storage.ObjectStore;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

/** One round of checks of a store: under the gateway's own keys, then as clients will reach it. Owned by one event loop. */
final class StoreChecks {
    private final ObjectStore store;
    private final CatalogConfig catalog;
    private final Instant now;
    private final ScratchTable scratch;
    private final List<Finding> findings = new ArrayList<>();
    private boolean written;

    StoreChecks(ObjectStore store, Instant now) {
        this.store = store;
        this.catalog = store.catalog();
        this.now = now;
        this.scratch = ScratchTable.under(catalog.locations().get(0));
    }

    /** Never fails: what goes wrong is a finding. */
    Future<List<Finding>> run() {
        return Future.all(catalog.locations().stream().map(store::reach).toList())
                .compose(listed -> {
                    written = true;
                    return store.call("The store", s3 -> {
                        scratch.put(s3, ScratchTable.OWN);
                        scratch.put(s3, ScratchTable.FOREIGN);
                        return scratch.read(s3, ScratchTable.OWN);
                    });
                })
                .compose(read -> {
                    findings.add(Finding.ok(catalog.name(), "store", "The gateway's keys can list, put and read"));
                    return catalog.storage().type() == StorageConfig.Type.STS
                            ? new KeyProbes(store, scratch, now).run()
                            : new SigningProbes(store, scratch).run();
                })
                .otherwise(
                        failure -> List.of(
                                Finding.fail(
                                        catalog.name(),
                                        "store",
                                        failure,
                                        "Check storage.endpoint, and that the gateway's keys may list, read, put and delete in each of the catalog's locations")))
                .onSuccess(findings::addAll)
                .compose(probed -> written ? tidy() : succeededFuture(findings));
    }

    private Future<List<Finding>> tidy() {
        return store.call("The store", s3 -> {
                    scratch.remove(s3);
                    return findings;
                })
                .otherwise(failure -> {
                    findings.add(Finding.fail(
                            catalog.name(),
                            "store-delete",
                            failure,
                            "Let the gateway's keys delete, as purges and delete-files need, and remove "
                                    + scratch.folder()));
                    return findings;
                });
    }
}
