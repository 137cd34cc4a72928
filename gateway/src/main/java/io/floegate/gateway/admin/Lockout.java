package io.floegate.gateway.admin;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.AccessEvent.Granted;
import io.floegate.eventlog.event.AccessEvent.PrincipalDeleted;
import io.floegate.eventlog.event.AccessEvent.Revoked;
import io.floegate.eventlog.event.AccessEvent.RoleAssigned;
import io.floegate.eventlog.event.AccessEvent.RoleDeleted;
import io.floegate.eventlog.event.AccessEvent.RoleUnassigned;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Principal;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Role;
import io.floegate.gateway.http.Refusal;
import io.floegate.projections.state.AccessState;
import java.util.List;

/** Keeps root able to manage everything, so that any other mistake can be undone. */
final class Lockout {
    private Lockout() {}

    static void refuse(AccessState before, List<AccessEvent> events, AccessState after) {
        Principal root = Directory.principal(before, Principal.ROOT);
        for (AccessEvent event : events) {
            if (event instanceof PrincipalDeleted e && e.principal().equals(root.id())) {
                throw refusal("The principal root cannot be deleted");
            } else if (event instanceof RoleDeleted e && isBuiltIn(before, e.role())) {
                throw refusal("The roles service_admin and catalog_admin cannot be deleted");
            } else if (event instanceof RoleUnassigned e && isFounding(before, e.role(), e.from())) {
                throw refusal(
                        "The roles service_admin and catalog_admin cannot be taken from root or from service_admin");
            } else if (event instanceof Revoked e
                    && isBuiltIn(before, e.grant().role())
                    && isRootsPower(before, e.grant())) {
                throw refusal("The right to manage access cannot be revoked from service_admin or catalog_admin");
            }
        }
        if (events.stream().anyMatch(Lockout::mayBringDeny)
                && Directory.grantsOf(after, Grantee.principal(root.id()))
                        .anyMatch(grant -> grant.denies() && Delegation.administers(grant.privilege()))) {
            throw refusal("An administrative privilege cannot be denied to root or to one of its roles");
        }
    }

    /** Whether the assignment is one by which root manages everything. */
    static boolean isFounding(AccessState state, Id role, Grantee holder) {
        return isBuiltIn(state, role) && leadsToRoot(state, holder, Directory.principal(state, Principal.ROOT));
    }

    static boolean isBuiltIn(AccessState state, Id id) {
        return state.roles().get(id).filter(Role::isBuiltIn).isPresent();
    }

    private static boolean leadsToRoot(AccessState state, Grantee grantee, Principal root) {
        return grantee.equals(Grantee.principal(root.id()))
                || (grantee.type() == Grantee.Type.ROLE && isBuiltIn(state, new Id(grantee.key())));
    }

    private static boolean isRootsPower(AccessState state, Grant grant) {
        return !grant.denies()
                && grant.expiresAt() == null
                && (grant.privilege() == Privilege.SERVICE_MANAGE_ACCESS
                        || grant.privilege() == Privilege.CATALOG_MANAGE_ACCESS)
                && state.lastPathOf(grant.on()).depth() <= 1;
    }

    private static boolean mayBringDeny(AccessEvent event) {
        return event instanceof RoleAssigned
                || (event instanceof Granted e && e.grant().denies());
    }

    private static Refusal refusal(String what) {
        return Refusal.badRequest(what + ": nobody might be left to manage access");
    }
}
