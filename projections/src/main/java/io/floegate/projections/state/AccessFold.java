package io.floegate.projections.state;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.AccessEvent.CatalogAttached;
import io.floegate.eventlog.event.AccessEvent.Granted;
import io.floegate.eventlog.event.AccessEvent.InheritanceSet;
import io.floegate.eventlog.event.AccessEvent.NamespaceDropped;
import io.floegate.eventlog.event.AccessEvent.ObjectBound;
import io.floegate.eventlog.event.AccessEvent.ObjectDetached;
import io.floegate.eventlog.event.AccessEvent.ObjectDropped;
import io.floegate.eventlog.event.AccessEvent.ObjectMoved;
import io.floegate.eventlog.event.AccessEvent.PolicyActivated;
import io.floegate.eventlog.event.AccessEvent.PrincipalCreated;
import io.floegate.eventlog.event.AccessEvent.PrincipalDeleted;
import io.floegate.eventlog.event.AccessEvent.PrincipalUpdated;
import io.floegate.eventlog.event.AccessEvent.RealmCreated;
import io.floegate.eventlog.event.AccessEvent.Revoked;
import io.floegate.eventlog.event.AccessEvent.RoleAssigned;
import io.floegate.eventlog.event.AccessEvent.RoleCreated;
import io.floegate.eventlog.event.AccessEvent.RoleDeleted;
import io.floegate.eventlog.event.AccessEvent.RoleUnassigned;
import io.floegate.eventlog.event.AccessEvent.RoleUpdated;
import io.floegate.eventlog.event.Change;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Securable;
import io.floegate.projections.state.Binding.Status;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies changes to the access state. Pure: no clock, no randomness, no validation. */
public final class AccessFold {
    private AccessFold() {}

    public static AccessState apply(AccessState before, long revision, Instant time, List<Change> changes) {
        AccessState state = before.at(revision, time);
        for (Change change : changes) {
            for (AccessEvent event : change.events()) {
                state = apply(state, event);
            }
        }
        return state;
    }

    private static AccessState apply(AccessState state, AccessEvent event) {
        Realm realm = state.realm();
        Roles roles = state.roles();
        Grants grants = state.grants();
        if (event instanceof RealmCreated e) {
            return state.with(new Realm(e.maxStaleness(), realm.policy(), realm.catalogs()));
        } else if (event instanceof PolicyActivated e) {
            return state.with(new Realm(realm.maxStaleness(), e, realm.catalogs()));
        } else if (event instanceof CatalogAttached e) {
            return state.with(new Realm(
                    realm.maxStaleness(), realm.policy(), realm.catalogs().plus(e.catalog(), state.time())));
        } else if (event instanceof PrincipalCreated e) {
            return state.with(state.principals().plus(e.principal()));
        } else if (event instanceof PrincipalUpdated e) {
            return state.with(state.principals().plus(e.principal()));
        } else if (event instanceof PrincipalDeleted e) {
            return state.with(state.principals().minus(e.principal()))
                    .with(roles.withoutRolesOf(Grantee.principal(e.principal())));
        } else if (event instanceof RoleCreated e) {
            return state.with(roles.plus(e.role()));
        } else if (event instanceof RoleUpdated e) {
            return state.with(roles.plus(e.role()));
        } else if (event instanceof RoleDeleted e) {
            return state.with(roles.minus(e.role())).with(grants.minusAll(grants.ofRole(e.role())));
        } else if (event instanceof RoleAssigned e) {
            return state.with(roles.assign(e.role(), e.to()));
        } else if (event instanceof RoleUnassigned e) {
            return state.with(roles.unassign(e.role(), e.from()));
        } else if (event instanceof Granted e) {
            return state.with(grants.plus(e.grant()));
        } else if (event instanceof Revoked e) {
            return state.with(grants.minus(e.grant().id()));
        } else if (event instanceof InheritanceSet e) {
            return state.with(grants.withInheritance(e.on(), e.inherits()));
        } else if (event instanceof ObjectBound e) {
            return state.with(state.bindings()
                    .plus(new Binding(e.object(), e.path(), e.uuid(), Status.ATTACHED, state.revision())));
        } else if (event instanceof ObjectMoved e) {
            return rebind(state, e.object(), e.to(), Status.ATTACHED);
        } else if (event instanceof ObjectDetached e) {
            return forgetIfBare(rebind(state, e.object(), null, Status.DETACHED), e.object());
        } else if (event instanceof ObjectDropped e) {
            Stream<Grant> allows = grants.on(new Securable.Entity(e.object())).filter(grant -> !grant.denies());
            return forgetIfBare(
                    rebind(state.with(grants.minusAll(allows)), e.object(), null, Status.DROPPED), e.object());
        } else if (event instanceof NamespaceDropped e) {
            var namespace = new Securable.Container(e.path());
            return state.with(grants.minusAll(grants.on(namespace)).withInheritance(namespace, true));
        }
        throw new IllegalStateException(
                "The fold has no case for " + event.getClass().getSimpleName());
    }

    private static AccessState rebind(AccessState state, Id id, @Nullable ObjectPath to, Status status) {
        return state.bindings()
                .get(id)
                .map(old -> new Binding(id, to == null ? old.path() : to, old.uuid(), status, state.revision()))
                .map(binding -> state.with(state.bindings().plus(binding)))
                .orElse(state);
    }

    /** An object that is gone is remembered only for the sake of what is bound to it, so churn leaves nothing behind. */
    private static AccessState forgetIfBare(AccessState state, Id id) {
        var object = new Securable.Entity(id);
        boolean bare =
                state.grants().on(object).findAny().isEmpty() && !state.grants().cutOff(object);
        return bare ? state.with(state.bindings().minus(id)) : state;
    }
}
