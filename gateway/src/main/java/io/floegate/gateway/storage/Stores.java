package io.floegate.gateway.storage;

import static java.util.Objects.requireNonNull;

import io.floegate.gateway.config.CatalogConfig;
import io.floegate.gateway.enforce.Enforcer;
import io.floegate.gateway.enforce.Recorder;
import io.floegate.gateway.http.Refusal;
import io.vertx.core.Future;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The stores that a node has keys for, by catalog. Thread-safe. */
public final class Stores implements AutoCloseable {
    private final Map<String, ObjectStore> byCatalog = new HashMap<>();
    private final Map<String, RequestSigner> signers = new HashMap<>();
    private final Enforcer enforcer;
    private final Recorder recorder;
    private final SessionKeys sessionKeys;

    public Stores(Collection<CatalogConfig> catalogs, Enforcer enforcer, Recorder recorder) {
        catalogs.stream()
                .filter(catalog -> catalog.storage().hasKeys())
                .forEach(catalog -> byCatalog.put(catalog.name(), new ObjectStore(catalog)));
        byCatalog.forEach((name, store) -> signers.put(name, new RequestSigner(store)));
        this.enforcer = enforcer;
        this.recorder = recorder;
        this.sessionKeys = new SessionKeys(recorder);
    }

    /** Fails with a 406 for a catalog without keys. */
    public ObjectStore of(String catalog) {
        return Optional.ofNullable(byCatalog.get(catalog))
                .orElseThrow(() ->
                        Refusal.unsupported("The gateway has no storage keys for the catalog '%s'".formatted(catalog)));
    }

    public RequestSigner signer(String catalog) {
        return requireNonNull(signers.get(catalog));
    }

    public Deletions deletions(String catalog) {
        return new Deletions(of(catalog), enforcer, recorder);
    }

    public Future<Keys> sessionKeys(Clearance clearance) {
        return sessionKeys.give(of(clearance.site().table().catalog()), clearance);
    }

    @Override
    public void close() {
        byCatalog.values().forEach(ObjectStore::close);
    }
}
