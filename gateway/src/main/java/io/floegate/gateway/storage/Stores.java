package io.floegate.gateway.storage;

import io.floegate.gateway.config.CatalogConfig;
import io.floegate.gateway.enforce.Enforcer;
import io.floegate.gateway.enforce.Recorder;
import io.floegate.gateway.http.Refusal;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** The stores that a node has keys for, by catalog. Thread-safe. */
public final class Stores implements AutoCloseable {
    /** A store whose settings have changed stays open for the calls that are under way. */
    private static final Duration CLOSED_AFTER = Duration.ofMinutes(10);

    private final Map<String, Open> byCatalog = new ConcurrentHashMap<>();
    private final Enforcer enforcer;
    private final Recorder recorder;

    private record Open(ObjectStore store, RequestSigner signer, SessionKeys keys) {}

    public Stores(Collection<CatalogConfig> catalogs, Enforcer enforcer, Recorder recorder) {
        this.enforcer = enforcer;
        this.recorder = recorder;
        adopt(catalogs);
    }

    /** Keeps the stores whose catalogs are as they were. */
    public synchronized void adopt(Collection<CatalogConfig> catalogs) {
        List<Open> outdated = byCatalog.values().stream()
                .filter(open -> !catalogs.contains(open.store().catalog()))
                .toList();
        for (CatalogConfig catalog : catalogs) {
            Open known = byCatalog.get(catalog.name());
            if (catalog.storage().hasKeys() && (known == null || outdated.contains(known))) {
                var store = new ObjectStore(catalog);
                byCatalog.put(catalog.name(), new Open(store, new RequestSigner(store), new SessionKeys(recorder)));
            }
        }
        byCatalog.values().removeAll(outdated);
        outdated.forEach(open -> CompletableFuture.delayedExecutor(CLOSED_AFTER.toSeconds(), TimeUnit.SECONDS)
                .execute(open.store()::close));
    }

    /** Fails with a 406 for a catalog without keys. */
    public ObjectStore of(String catalog) {
        return open(catalog).store();
    }

    public RequestSigner signer(String catalog) {
        return open(catalog).signer();
    }

    public Deletions deletions(String catalog) {
        return new Deletions(of(catalog), enforcer, recorder);
    }

    public Future<Keys> sessionKeys(Clearance clearance) {
        Open open = open(clearance.site().table().catalog());
        return open.keys().give(open.store(), clearance);
    }

    @Override
    public void close() {
        byCatalog.values().forEach(open -> open.store().close());
    }

    private Open open(String catalog) {
        return Optional.ofNullable(byCatalog.get(catalog))
                .orElseThrow(() ->
                        Refusal.unsupported("The gateway has no storage keys for the catalog '%s'".formatted(catalog)));
    }
}
