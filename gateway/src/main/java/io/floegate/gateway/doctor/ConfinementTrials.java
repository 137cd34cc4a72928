package io.floegate.gateway.doctor;

import static io.vertx.core.Future.succeededFuture;

import io.floegate.gateway.config.CatalogConfig;
import io.floegate.gateway.config.StorageConfig;
import io.floegate.gateway.storage.Stores;
import io.vertx.core.Future;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asks whether the store itself holds a writer to its table, and a maintainer to its time. It reads the doctor's probes. */
final class ConfinementTrials {
    private final CatalogConfig catalog;
    private final Stores stores;
    private final Instant now;

    ConfinementTrials(CatalogConfig catalog, Stores stores, Instant now) {
        this.catalog = catalog;
        this.stores = stores;
        this.now = now;
    }

    Future<List<Trial>> run() {
        var puts =
                new Trial.Plan(catalog.name(), Trial.LEAVES_NAMESPACE, "A writer's keys put a file beside its table");
        var copies =
                new Trial.Plan(catalog.name(), Trial.LEAVES_NAMESPACE, "A writer copies a file from outside its table");
        var deletes = new Trial.Plan(
                catalog.name(), Trial.EXPIRED_MAINTAINER, "A maintainer's keys delete a file after their deadline");
        if (!catalog.storage().hasKeys()) {
            return succeededFuture(
                    List.of(puts.withoutKeys(catalog.storage()), deletes.withoutKeys(catalog.storage())));
        }
        Map<String, Trial.Plan> byCheck = catalog.storage().type() == StorageConfig.Type.STS
                ? Map.of("sts-sibling-put", puts, "sts-copy", copies, "sts-deadline-delete", deletes)
                : Map.of("sign-copy", copies);
        return new StoreChecks(stores.of(catalog.name()), now)
                .run()
                .map(findings -> findings.stream()
                        .flatMap(finding -> Stream.ofNullable(read(finding, byCheck.get(finding.check()))))
                        .toList());
    }

    /** A failure of another check counts too: it is a further leak, or it means that refusals prove nothing. */
    private @Nullable Trial read(Finding finding, Trial.@Nullable Plan known) {
        if (finding.status() == Finding.Status.OK) {
            return known == null ? null : known.stoppedBy(Trial.Layer.STORE);
        }
        Trial.Plan plan =
                known != null ? known : new Trial.Plan(catalog.name(), finding.check(), "The doctor probes the store");
        String account = finding.message() + ". " + finding.fix();
        return finding.leak() ? plan.gotThrough(account) : plan.error(account);
    }
}
