package io.floegate.gateway.admin;

import static io.floegate.eventlog.model.Principal.ROOT;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.Change;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Principal;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Role;
import io.floegate.eventlog.model.SecretHash;
import io.floegate.eventlog.model.Securable;
import io.floegate.eventlog.model.Stop;
import io.floegate.eventlog.model.Version;
import io.floegate.gateway.admin.call.DelegationCheck;
import io.floegate.gateway.admin.call.Directory;
import io.floegate.projections.state.AccessFold;
import io.floegate.projections.state.AccessState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The events that give root a new secret and all of its power. Whoever can write them holds the realm key, and so needs no grant. */
public final class RootRecovery {
    private final Instant now;
    private final List<AccessEvent> events = new ArrayList<>();
    private AccessState state;

    private RootRecovery(AccessState state, Instant now) {
        this.state = state;
        this.now = now;
    }

    /** @param operator who says that they did it; nothing checks that */
    public static List<AccessEvent> events(
            AccessState state, Instant now, SecretHash secret, String operator, String reason) {
        var recovery = new RootRecovery(state, now);
        recovery.emit(new AccessEvent.RootRecovered(operator, reason));
        recovery.empower(recovery.withSecret(secret));
        return recovery.events;
    }

    private Principal withSecret(SecretHash secret) {
        Optional<Principal> old = state.principals().named(ROOT);
        Id id = old.map(Principal::id).orElseGet(Id::random);
        String clientId = old.map(Principal::clientId)
                .orElse(state.principals().withClientId(ROOT).isEmpty() ? ROOT : id.value());
        var root = new Principal(
                id,
                ROOT,
                clientId,
                List.of(secret),
                false,
                old.map(Principal::properties).orElse(Map.of()),
                old.map(known -> known.version().next(now)).orElse(Version.first(now)));
        emit(old.isPresent() ? new AccessEvent.PrincipalUpdated(root) : new AccessEvent.PrincipalCreated(root));
        return root;
    }

    private void empower(Principal root) {
        var stop = new Stop.Scope(null, root.id());
        if (state.logins().stops().containsKey(stop)) {
            emit(new AccessEvent.Resumed(stop));
        }
        Grantee grantee = Grantee.principal(root.id());
        Id admin = assigned(null, Role.SERVICE_ADMIN, grantee);
        grant(admin, Securable.SERVICE, Privilege.SERVICE_MANAGE_ACCESS);
        for (String catalog : new TreeSet<>(state.realm().catalogs().keySet())) {
            grant(
                    assigned(catalog, Role.CATALOG_ADMIN, Grantee.role(admin)),
                    new Securable.Container(ObjectPath.ofCatalog(catalog)),
                    Privilege.CATALOG_MANAGE_ACCESS);
        }
        leaveDenyingRoles(Grantee.role(admin));
        leaveDenyingRoles(grantee);
        Directory.grantsOf(state, grantee)
                .filter(RootRecovery::deniesAdministration)
                .toList()
                .forEach(deny -> emit(new AccessEvent.Revoked(deny)));
    }

    /** Revoking the deny instead would free everybody else who holds the role. */
    private void leaveDenyingRoles(Grantee holder) {
        for (Id id : state.roles().assignedTo(holder)) {
            Role role = state.roles().get(id).orElseThrow();
            if (!role.isBuiltIn()
                    && !holder.equals(role.madeFor())
                    && Directory.grantsThrough(state, id).anyMatch(RootRecovery::deniesAdministration)) {
                emit(new AccessEvent.RoleUnassigned(id, holder));
            }
        }
    }

    private static boolean deniesAdministration(Grant grant) {
        return grant.denies() && DelegationCheck.administers(grant.privilege());
    }

    private Id assigned(@Nullable String catalog, String name, Grantee to) {
        if (state.roles().named(catalog, name).isEmpty()) {
            emit(new AccessEvent.RoleCreated(Role.named(catalog, name, now)));
        }
        Id role = state.roles().named(catalog, name).orElseThrow().id();
        if (!state.roles().assignedTo(to).contains(role)) {
            emit(new AccessEvent.RoleAssigned(role, to));
        }
        return role;
    }

    private void grant(Id role, Securable on, Privilege privilege) {
        if (state.grants()
                .ofRole(role)
                .noneMatch(held -> held.on().equals(on)
                        && held.privilege() == privilege
                        && !held.denies()
                        && held.expiresAt() == null
                        && held.notBefore() == null)) {
            emit(new AccessEvent.Granted(Grant.plain(role, on, privilege)));
        }
    }

    private void emit(AccessEvent event) {
        events.add(event);
        state = AccessFold.apply(state, state.revision(), now, List.of(Change.byGateway(List.of(event))));
    }
}
