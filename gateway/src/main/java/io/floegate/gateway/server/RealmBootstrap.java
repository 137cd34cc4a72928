package io.floegate.gateway.server;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.AccessEvent.CatalogAttached;
import io.floegate.eventlog.event.AccessEvent.Granted;
import io.floegate.eventlog.event.AccessEvent.PolicyActivated;
import io.floegate.eventlog.event.AccessEvent.PrincipalCreated;
import io.floegate.eventlog.event.AccessEvent.RealmCreated;
import io.floegate.eventlog.event.AccessEvent.RoleAssigned;
import io.floegate.eventlog.event.AccessEvent.RoleCreated;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Principal;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Role;
import io.floegate.eventlog.model.SecretHash;
import io.floegate.eventlog.model.Securable;
import io.floegate.eventlog.model.Version;
import io.floegate.gateway.config.GatewayConfig;
import io.floegate.gateway.enforce.Policies;
import io.floegate.policy.PolicyBundle;
import io.floegate.projections.state.AccessState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** What a starting node adds to the log: the realm with its root, catalogs that are new, and a newer built-in policy. */
final class RealmBootstrap {
    private RealmBootstrap() {}

    static List<AccessEvent> genesis(GatewayConfig config, SecretHash rootSecret, Instant now) {
        var root = new Principal(
                Id.random(), Principal.ROOT, Principal.ROOT, List.of(rootSecret), false, Map.of(), Version.first(now));
        Role admin = Role.named(null, Role.SERVICE_ADMIN, now);
        return List.of(
                new RealmCreated(config.realm(), config.maxStaleness()),
                builtInPolicy(),
                new PrincipalCreated(root),
                new RoleCreated(admin),
                new RoleAssigned(admin.id(), Grantee.principal(root.id())),
                new Granted(Grant.plain(admin.id(), Securable.SERVICE, Privilege.SERVICE_MANAGE_ACCESS)));
    }

    static List<AccessEvent> additions(GatewayConfig config, AccessState state, Instant now) {
        var events = new ArrayList<AccessEvent>();
        Integer inForce = requireNonNull(state.realm().policy()).builtInVersion();
        if (inForce != null && inForce < PolicyBundle.BUILT_IN_VERSION) {
            events.add(builtInPolicy());
        }
        Role serviceAdmin = state.roles().named(null, Role.SERVICE_ADMIN).orElseThrow();
        for (String catalog : new TreeSet<>(config.catalogs().keySet())) {
            if (!state.realm().manifests().containsKey(catalog)) {
                events.add(new AccessEvent.CatalogPinned(
                        catalog, requireNonNull(config.catalogs().get(catalog)).manifest(), false));
            }
            if (!state.realm().catalogs().containsKey(catalog)) {
                Role admin = Role.named(catalog, Role.CATALOG_ADMIN, now);
                var whole = new Securable.Container(ObjectPath.ofCatalog(catalog));
                events.addAll(List.of(
                        new CatalogAttached(catalog),
                        new RoleCreated(admin),
                        new RoleAssigned(admin.id(), Grantee.role(serviceAdmin.id())),
                        new Granted(Grant.plain(admin.id(), whole, Privilege.CATALOG_MANAGE_ACCESS)),
                        new Granted(Grant.plain(admin.id(), whole, Privilege.CATALOG_MANAGE_METADATA))));
            }
        }
        return events;
    }

    private static PolicyActivated builtInPolicy() {
        return Policies.activationOf(PolicyBundle.builtIn());
    }
}
