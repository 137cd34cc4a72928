package io.floegate.gateway.upstream.transport;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.model.Manifest;
import io.floegate.gateway.config.CatalogConfig;
import io.floegate.gateway.enforce.Administration;
import io.floegate.gateway.enforce.Enforcer;
import io.floegate.gateway.http.Outage;
import io.floegate.gateway.upstream.Dialect;
import io.floegate.gateway.upstream.Upstreams;
import io.floegate.projections.state.AccessState;
import io.vertx.core.Future;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Holds a catalog's settings on this node against the manifest in the log. */
final class ManifestCheck {
    private final Enforcer enforcer;
    private final Administration administration;
    private final CatalogConfig catalog;
    private @Nullable Manifest lastHeld;

    ManifestCheck(Upstreams.Surroundings node, CatalogConfig catalog) {
        this.enforcer = node.enforcer();
        this.administration = node.administration();
        this.catalog = catalog;
    }

    boolean holds() {
        return held(enforcer.lastKnown()).isPresent();
    }

    Outage broken() {
        return Outage.unavailable(
                ("On this node, the catalog '%1$s' has another uri, warehouse, branch or environment than the log has pinned. "
                                + "If that is meant, run: floegate catalog accept %1$s")
                        .formatted(catalog.name()),
                null);
    }

    /** Nessie's pinned branch. If there is none yet, its default one is pinned now, so that a later default moves nothing. */
    Future<String> branch(Dialect announced) {
        Optional<Manifest> pinned = held(enforcer.lastKnown());
        if (pinned.isEmpty()) {
            return failedFuture(broken());
        }
        String branch = pinned.get().branch();
        return branch != null ? succeededFuture(branch) : pinDefault(announced);
    }

    private Future<String> pinDefault(Dialect announced) {
        Optional<String> named = NessiePrefix.branchIn(announced);
        if (named.isEmpty()) {
            return failedFuture(Outage.unavailable(
                    "The catalog '%s' names no branch in its configuration; check its flavor, or set its branch"
                            .formatted(catalog.name()),
                    null));
        }
        // Another node may be doing the same, and the first one counts.
        return administration
                .note(state -> pinnedIn(state).filter(catalog.manifest()::equals).stream()
                        .<AccessEvent>map(open ->
                                new AccessEvent.CatalogPinned(catalog.name(), open.onBranch(named.get()), false))
                        .toList())
                .map(state -> held(state).map(Manifest::branch).orElseThrow(this::broken));
    }

    /** Every request asks, so the address is hashed only when the log's manifest has changed. */
    private Optional<Manifest> held(AccessState state) {
        Optional<Manifest> held = pinnedIn(state)
                .filter(pinned -> pinned.equals(lastHeld) || pinned.equals(catalog.manifestGiven(pinned)));
        lastHeld = held.orElse(null);
        return held;
    }

    private Optional<Manifest> pinnedIn(AccessState state) {
        return Optional.ofNullable(state.realm().manifests().get(catalog.name()));
    }
}
