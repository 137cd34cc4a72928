package io.floegate.gateway.admin.call;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.AccessEvent.Granted;
import io.floegate.eventlog.event.AccessEvent.PrincipalDeleted;
import io.floegate.eventlog.event.AccessEvent.Revoked;
import io.floegate.eventlog.event.AccessEvent.RoleAssigned;
import io.floegate.eventlog.event.AccessEvent.RoleDeleted;
import io.floegate.eventlog.event.AccessEvent.RoleUnassigned;
import io.floegate.eventlog.event.EventHandlers;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Principal;
import io.floegate.eventlog.model.Privilege;
import io.floegate.eventlog.model.Role;
import io.floegate.gateway.http.Refusal;
import io.floegate.projections.state.AccessState;
import java.util.List;
import java.util.Set;

/** Keeps root able to manage everything, so that any other mistake can be undone. */
@Internal
public final class RootLockoutCheck {
    private static final EventHandlers<AccessEvent, RootLockoutCheck> CASES =
            EventHandlers.<AccessEvent, RootLockoutCheck>over(AccessEvent.class)
                    .on(
                            PrincipalDeleted.class,
                            (l, e) ->
                                    refuseIf(e.principal().equals(l.root.id()), "The principal root cannot be deleted"))
                    .on(
                            RoleDeleted.class,
                            (l, e) -> refuseIf(
                                    isBuiltIn(l.before, e.role()),
                                    "The roles service_admin and catalog_admin cannot be deleted"))
                    .on(
                            RoleUnassigned.class,
                            (l, e) -> refuseIf(
                                    isFounding(l.before, e.role(), e.from()),
                                    "The roles service_admin and catalog_admin cannot be taken from root or from service_admin"))
                    .on(
                            Revoked.class,
                            (l, e) -> refuseIf(
                                    isBuiltIn(l.before, e.grant().role()) && isRootsPower(l.before, e.grant()),
                                    "The right to manage access cannot be revoked from service_admin or catalog_admin"))
                    .on(RoleAssigned.class, (l, e) -> l.mayBringDeny = true)
                    .on(Granted.class, (l, e) -> l.mayBringDeny |= e.grant().denies())
                    .ignoring(
                            AccessEvent.RealmCreated.class,
                            AccessEvent.PolicyActivated.class,
                            AccessEvent.CatalogAttached.class,
                            AccessEvent.PrincipalCreated.class,
                            AccessEvent.PrincipalUpdated.class,
                            AccessEvent.RoleCreated.class,
                            AccessEvent.RoleUpdated.class,
                            AccessEvent.InheritanceSet.class,
                            AccessEvent.ObjectBound.class,
                            AccessEvent.ObjectMoved.class,
                            AccessEvent.ObjectDetached.class,
                            AccessEvent.ObjectDropped.class,
                            AccessEvent.NamespaceDropped.class,
                            AccessEvent.NamespaceReset.class,
                            AccessEvent.IdentityLinked.class,
                            AccessEvent.IdentityUnlinked.class,
                            AccessEvent.JobTokenIssued.class,
                            AccessEvent.Stopped.class,
                            AccessEvent.Resumed.class,
                            AccessEvent.SignedOut.class,
                            AccessEvent.AccessRequested.class,
                            AccessEvent.RequestApproved.class,
                            AccessEvent.RequestRejected.class,
                            AccessEvent.ObjectLocated.class,
                            AccessEvent.TableStaged.class,
                            AccessEvent.CatalogSynced.class,
                            AccessEvent.CatalogPinned.class,
                            AccessEvent.CatalogsReloaded.class,
                            AccessEvent.PlacesHeld.class,
                            AccessEvent.FilesLeft.class,
                            AccessEvent.LocationsReserved.class,
                            AccessEvent.ReservationEnded.class,
                            AccessEvent.ObjectDescribed.class,
                            AccessEvent.Promoted.class,
                            AccessEvent.Tagged.class,
                            AccessEvent.Untagged.class,
                            AccessEvent.LineageSet.class,
                            AccessEvent.LineageRemoved.class,
                            AccessEvent.TagRestricted.class,
                            AccessEvent.TagUnrestricted.class,
                            AccessEvent.Cleared.class,
                            AccessEvent.ClearanceEnded.class,
                            AccessEvent.ReviewOpened.class,
                            AccessEvent.ReviewAnswered.class,
                            AccessEvent.ReviewClosed.class,
                            AccessEvent.KeyRetired.class,
                            AccessEvent.ColumnsReported.class,
                            AccessEvent.DatasetUnmatched.class,
                            AccessEvent.DatasetMatched.class,
                            AccessEvent.DatasetMapped.class,
                            AccessEvent.EdgeSuggested.class,
                            AccessEvent.SuggestionAnswered.class,
                            AccessEvent.LineageKeyIssued.class,
                            AccessEvent.LineageKeyRevoked.class,
                            AccessEvent.MaskAdded.class,
                            AccessEvent.MaskRemoved.class,
                            AccessEvent.FilterAdded.class,
                            AccessEvent.FilterRemoved.class,
                            AccessEvent.RootRecovered.class)
                    .build();

    private final AccessState before;
    private final Principal root;
    private boolean mayBringDeny;

    private RootLockoutCheck(AccessState before) {
        this.before = before;
        this.root = Directory.principal(before, Principal.ROOT);
    }

    static void refuse(AccessState before, List<AccessEvent> events, AccessState after) {
        var lockout = new RootLockoutCheck(before);
        events.forEach(event -> CASES.accept(lockout, event));
        refuseIf(
                lockout.mayBringDeny
                        && Directory.grantsOf(after, Grantee.principal(lockout.root.id()))
                                .anyMatch(grant -> grant.denies() && DelegationCheck.administers(grant.privilege())),
                "An administrative privilege cannot be denied to root or to one of its roles");
    }

    /** Whether the assignment is one by which root manages everything. */
    public static boolean isFounding(AccessState state, Id role, Grantee holder) {
        return isBuiltIn(state, role) && leadsToRoot(state, holder, Directory.principal(state, Principal.ROOT));
    }

    /** Whether the grant is one that every realm starts with. */
    public static boolean isFounding(AccessState state, Grant grant) {
        return isBuiltIn(state, grant.role())
                && state.lastPathOf(grant.on()).depth() <= 1
                && !grant.denies()
                && grant.expiresAt() == null
                && Set.of(
                                Privilege.SERVICE_MANAGE_ACCESS,
                                Privilege.CATALOG_MANAGE_ACCESS,
                                Privilege.CATALOG_MANAGE_METADATA)
                        .contains(grant.privilege());
    }

    public static boolean isBuiltIn(AccessState state, Id id) {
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

    private static void refuseIf(boolean locksOut, String what) {
        if (locksOut) {
            throw Refusal.badRequest(what + ": nobody might be left to manage access");
        }
    }
}
