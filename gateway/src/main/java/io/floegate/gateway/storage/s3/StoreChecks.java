package io.floegate.gateway.storage.s3;

import static io.vertx.core.Future.succeededFuture;

import io.floegate.gateway.config.CatalogConfig;
import io.floegate.gateway.storage.ObjectStore;
import io.floegate.gateway.storage.StoreFinding;
import io.vertx.core.Future;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** One round of checks of a store: under the gateway's own keys, then as clients will reach it. Owned by one event loop. */
final class StoreChecks {
    private final ObjectStore store;
    private final CatalogConfig catalog;

    private final ScratchTable scratch;
    private final List<StoreFinding> findings = new ArrayList<>();
    private boolean written;

    StoreChecks(ObjectStore store) {
        this.store = store;
        this.catalog = store.catalog();

        this.scratch = ScratchTable.under(catalog.locations().get(0));
    }

    /** Never fails: what goes wrong is a finding. */
    Future<List<StoreFinding>> run(Function<ScratchTable, Future<List<StoreFinding>>> asClients) {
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
                    findings.add(StoreFinding.ok("store", "The gateway's keys can list, put and read"));
                    return asClients.apply(scratch);
                })
                .otherwise(
                        failure -> List.of(
                                StoreFinding.fail(
                                        "store",
                                        failure,
                                        "Check storage.endpoint, and that the gateway's keys may list, read, put and delete in each of the catalog's locations")))
                .onSuccess(findings::addAll)
                .compose(probed -> written ? tidy() : succeededFuture(findings));
    }

    private Future<List<StoreFinding>> tidy() {
        return store.call("The store", s3 -> {
                    scratch.remove(s3);
                    return findings;
                })
                .otherwise(failure -> {
                    findings.add(StoreFinding.fail(
                            "store-delete",
                            failure,
                            "Let the gateway's keys delete, as purges and delete-files need, and remove "
                                    + scratch.folder()));
                    return findings;
                });
    }
}
