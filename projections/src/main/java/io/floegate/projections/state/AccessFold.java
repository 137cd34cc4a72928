package io.floegate.projections.state;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.AccessEvent.AccessRequested;
import io.floegate.eventlog.event.AccessEvent.CatalogAttached;
import io.floegate.eventlog.event.AccessEvent.CatalogPinned;
import io.floegate.eventlog.event.AccessEvent.CatalogSynced;
import io.floegate.eventlog.event.AccessEvent.CatalogsReloaded;
import io.floegate.eventlog.event.AccessEvent.Granted;
import io.floegate.eventlog.event.AccessEvent.IdentityLinked;
import io.floegate.eventlog.event.AccessEvent.IdentityUnlinked;
import io.floegate.eventlog.event.AccessEvent.InheritanceSet;
import io.floegate.eventlog.event.AccessEvent.JobTokenIssued;
import io.floegate.eventlog.event.AccessEvent.NamespaceDropped;
import io.floegate.eventlog.event.AccessEvent.ObjectBound;
import io.floegate.eventlog.event.AccessEvent.ObjectDetached;
import io.floegate.eventlog.event.AccessEvent.ObjectDropped;
import io.floegate.eventlog.event.AccessEvent.ObjectLocated;
import io.floegate.eventlog.event.AccessEvent.ObjectMoved;
import io.floegate.eventlog.event.AccessEvent.PlacesHeld;
import io.floegate.eventlog.event.AccessEvent.PolicyActivated;
import io.floegate.eventlog.event.AccessEvent.PrincipalCreated;
import io.floegate.eventlog.event.AccessEvent.PrincipalDeleted;
import io.floegate.eventlog.event.AccessEvent.PrincipalUpdated;
import io.floegate.eventlog.event.AccessEvent.RealmCreated;
import io.floegate.eventlog.event.AccessEvent.RequestApproved;
import io.floegate.eventlog.event.AccessEvent.RequestRejected;
import io.floegate.eventlog.event.AccessEvent.Resumed;
import io.floegate.eventlog.event.AccessEvent.Revoked;
import io.floegate.eventlog.event.AccessEvent.RoleAssigned;
import io.floegate.eventlog.event.AccessEvent.RoleCreated;
import io.floegate.eventlog.event.AccessEvent.RoleDeleted;
import io.floegate.eventlog.event.AccessEvent.RoleUnassigned;
import io.floegate.eventlog.event.AccessEvent.RoleUpdated;
import io.floegate.eventlog.event.AccessEvent.Stopped;
import io.floegate.eventlog.event.AccessEvent.TableStaged;
import io.floegate.eventlog.event.Change;
import io.floegate.eventlog.event.EventCases;
import io.floegate.eventlog.model.Edge;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Securable;
import io.floegate.eventlog.model.Staging;
import io.floegate.projections.state.Binding.Status;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies changes to the access state. Pure: no clock, no randomness, no validation. */
public final class AccessFold {
    private static final EventCases<AccessEvent, AccessState, AccessState> CASES =
            EventCases.<AccessEvent, AccessState, AccessState>over(AccessEvent.class)
                    .on(RealmCreated.class, (s, e) -> s.with(s.realm().withMaxStaleness(e.maxStaleness())))
                    .on(PolicyActivated.class, (s, e) -> s.with(s.realm().withPolicy(e)))
                    .on(CatalogAttached.class, (s, e) -> s.with(s.realm().attach(e.catalog(), s.time())))
                    .on(
                            CatalogPinned.class,
                            (s, e) -> (e.endsTables() ? endTables(s, e.catalog()) : s)
                                    .with(s.realm().pin(e.catalog(), e.manifest())))
                    .on(CatalogsReloaded.class, (s, e) -> s)
                    .on(AccessEvent.KeyRetired.class, (s, e) -> s)
                    .on(AccessEvent.RootRecovered.class, (s, e) -> s)
                    .on(PrincipalCreated.class, (s, e) -> s.with(s.principals().plus(e.principal())))
                    .on(PrincipalUpdated.class, (s, e) -> s.with(s.principals().plus(e.principal())))
                    .on(PrincipalDeleted.class, (s, e) -> deletePrincipal(s, e.principal()))
                    .on(RoleCreated.class, (s, e) -> s.with(s.roles().plus(e.role())))
                    .on(RoleUpdated.class, (s, e) -> s.with(s.roles().plus(e.role())))
                    .on(RoleDeleted.class, (s, e) -> deleteRole(s, e.role()))
                    .on(RoleAssigned.class, (s, e) -> s.with(s.roles().assign(e.role(), e.to())))
                    .on(RoleUnassigned.class, (s, e) -> s.with(s.roles().unassign(e.role(), e.from())))
                    .on(Granted.class, (s, e) -> s.with(s.grants().plus(e.grant())))
                    .on(
                            Revoked.class,
                            (s, e) -> s.with(s.grants().minus(e.grant().id())))
                    .on(InheritanceSet.class, (s, e) -> s.with(s.grants().withInheritance(e.on(), e.inherits())))
                    .on(
                            ObjectBound.class,
                            (s, e) -> bind(
                                            s,
                                            new Binding(e.object(), e.path(), e.uuid(), Status.ATTACHED, s.revision()))
                                    .with(s.places().commitStaged(e.uuid())))
                    .on(ObjectMoved.class, (s, e) -> move(s, e.object(), e.to()))
                    .on(AccessEvent.Tagged.class, (s, e) -> s.with(s.tags().tag(e.tagging(), true, s.bindings())))
                    .on(AccessEvent.Untagged.class, (s, e) -> s.with(s.tags().tag(e.tagging(), false, s.bindings())))
                    .on(AccessEvent.LineageSet.class, (s, e) -> link(s, e.edge()))
                    .on(
                            AccessEvent.LineageRemoved.class,
                            (s, e) -> s.with(
                                    s.tags().link(e.edge().source(), e.edge().target(), null, s.bindings())))
                    .on(
                            AccessEvent.ColumnsReported.class,
                            (s, e) -> s.with(
                                    s.reporting().with(s.reporting().described().plus(e.write(), s.time()))))
                    .on(
                            AccessEvent.DatasetUnmatched.class,
                            (s, e) -> s.with(
                                    s.reporting().with(s.reporting().unmatched().plus(e.entry(), s.time()))))
                    .on(
                            AccessEvent.DatasetMatched.class,
                            (s, e) -> s.with(
                                    s.reporting().with(s.reporting().unmatched().matched(e.dataset(), e.reporter()))))
                    .on(
                            AccessEvent.DatasetMapped.class,
                            (s, e) -> s.with(
                                    s.reporting().with(s.reporting().unmatched().mapped(e))))
                    .on(
                            AccessEvent.EdgeSuggested.class,
                            (s, e) -> s.with(s.reporting()
                                    .with(s.reporting().suggestions().plus(e.suggestion()))))
                    .on(
                            AccessEvent.SuggestionAnswered.class,
                            (s, e) -> s.with(s.reporting()
                                    .with(s.reporting().suggestions().answer(e))))
                    .on(
                            AccessEvent.LineageKeyIssued.class,
                            (s, e) -> s.with(s.reporting()
                                    .withKeys(s.reporting().keys().plus(e.key().id(), e.key()))))
                    .on(
                            AccessEvent.LineageKeyRevoked.class,
                            (s, e) -> s.with(
                                    s.reporting().withKeys(s.reporting().keys().minus(e.key()))))
                    .on(
                            AccessEvent.TagRestricted.class,
                            (s, e) -> s.with(s.tags().restrict(e.tag(), true)))
                    .on(
                            AccessEvent.TagUnrestricted.class,
                            (s, e) -> s.with(s.tags().restrict(e.tag(), false)))
                    .on(AccessEvent.Cleared.class, (s, e) -> s.with(s.tags().clear(e.clearance(), true)))
                    .on(
                            AccessEvent.ClearanceEnded.class,
                            (s, e) -> s.with(s.tags().clear(e.clearance(), false)))
                    .on(
                            AccessEvent.MaskAdded.class,
                            (s, e) -> s.with(s.readRules().with(e.mask(), true)))
                    .on(
                            AccessEvent.MaskRemoved.class,
                            (s, e) -> s.with(s.readRules().with(e.mask(), false)))
                    .on(
                            AccessEvent.FilterAdded.class,
                            (s, e) -> s.with(s.readRules().with(e.filter(), true)))
                    .on(
                            AccessEvent.FilterRemoved.class,
                            (s, e) -> s.with(s.readRules().with(e.filter(), false)))
                    .on(
                            ObjectDetached.class,
                            (s, e) -> forgetIfBare(rebind(s, e.object(), null, Status.DETACHED), e.object()))
                    .on(ObjectDropped.class, (s, e) -> dropObject(s, e.object()))
                    .on(NamespaceDropped.class, (s, e) -> dropNamespace(s, new Securable.Container(e.path())))
                    .on(
                            AccessEvent.NamespaceReset.class,
                            (s, e) -> s.with(s.reviews().reset(e.path())))
                    .on(ObjectLocated.class, (s, e) -> s.with(s.places().locate(e.object(), e.locations())))
                    .on(
                            AccessEvent.ObjectDescribed.class,
                            (s, e) -> s.with(s.bindings().describe(e)))
                    .on(
                            AccessEvent.Promoted.class,
                            (s, e) -> s.with(s.requests().applied(e.request())))
                    .on(TableStaged.class, (s, e) -> s.with(s.places().stage(e.staging(), s.time())))
                    .on(
                            PlacesHeld.class,
                            (s, e) -> s.with(
                                    s.places().stage(Staging.held(e.path(), e.locations(), e.until()), s.time())))
                    .on(AccessEvent.FilesLeft.class, AccessFold::leaveFiles)
                    .on(
                            AccessEvent.LocationsReserved.class,
                            (s, e) -> s.with(s.places()
                                    .stage(
                                            Staging.reserved(e.decision(), e.path(), e.locations(), e.until()),
                                            s.time())))
                    .on(
                            AccessEvent.ReservationEnded.class,
                            (s, e) ->
                                    s.with(s.places().commitStaged(e.decision().value())))
                    .on(CatalogSynced.class, (s, e) -> s.with(s.places().markSynced(e.catalog())))
                    .on(IdentityLinked.class, (s, e) -> s.with(s.logins().link(e.identity())))
                    .on(
                            IdentityUnlinked.class,
                            (s, e) -> s.with(s.logins().unlink(e.identity().user())))
                    .on(AccessEvent.SignedOut.class, (s, e) -> s.with(s.logins().plus(e, s.time())))
                    .on(JobTokenIssued.class, (s, e) -> s.with(s.logins().plus(e.token(), s.time())))
                    .on(
                            Stopped.class,
                            (s, e) -> s.with(s.logins()
                                    .withStops(s.logins().stops().plus(e.stop().scope(), e.stop()))))
                    .on(
                            Resumed.class,
                            (s, e) -> s.with(
                                    s.logins().withStops(s.logins().stops().minus(e.scope()))))
                    .on(AccessRequested.class, (s, e) -> s.with(s.requests().plus(e.request(), s.time())))
                    .on(RequestApproved.class, (s, e) -> s.with(s.requests().answered(e.request(), e.answer())))
                    .on(
                            AccessEvent.ReviewOpened.class,
                            (s, e) -> s.with(s.reviews().open(e.review())))
                    .on(
                            AccessEvent.ReviewAnswered.class,
                            (s, e) -> s.with(s.reviews().answer(e.review(), e.item(), e.answer())))
                    .on(
                            AccessEvent.ReviewClosed.class,
                            (s, e) -> s.with(s.reviews().close(e.review(), e.by(), s.time(), s.revision())))
                    .on(RequestRejected.class, (s, e) -> s.with(s.requests().answered(e.request(), e.answer())))
                    .build();

    private AccessFold() {}

    public static AccessState apply(AccessState before, long revision, Instant time, List<Change> changes) {
        AccessState state = before.at(revision, time);
        for (Change change : changes) {
            for (AccessEvent event : change.events()) {
                state = CASES.apply(state, event);
            }
        }
        return state;
    }

    private static AccessState deletePrincipal(AccessState state, Id id) {
        return state.with(state.principals().minus(id, state.logins().stopped(id, null, null)))
                .with(state.roles().withoutRolesOf(Grantee.principal(id)))
                .with(state.grants().minusAll(state.grants().on(new Securable.Entity(id))))
                .with(state.logins().withoutPrincipal(id))
                .with(state.reporting().withoutKeysOf(id))
                .with(state.tags().withoutClearancesOf(Grantee.principal(id)))
                .with(state.requests().withoutThoseOf(id));
    }

    private static AccessState deleteRole(AccessState state, Id id) {
        return state.with(state.roles().minus(id))
                .with(state.grants().minusAll(state.grants().ofRole(id)))
                .with(state.tags().withoutClearancesOf(Grantee.role(id)))
                .with(state.requests().withoutThoseOf(id));
    }

    /** A suggestion is moot once its edge brings every tag. A narrower edge leaves it open, or any writer could end it. */
    private static AccessState link(AccessState before, Edge edge) {
        AccessState state = before.with(before.tags().link(edge.source(), edge.target(), edge, before.bindings()));
        return edge.whole() && edge.wholeUntilRun() == null
                ? state.with(
                        state.reporting().with(state.reporting().suggestions().withoutOpen(edge)))
                : state;
    }

    private static AccessState endTables(AccessState before, String catalog) {
        AccessState state = before.with(before.places().forget(catalog));
        for (Binding binding : before.bindings().byId().values()) {
            if (binding.path().catalog().equals(catalog)) {
                state = dropObject(state, binding.id());
            }
        }
        return state;
    }

    private static AccessState dropObject(AccessState state, Id id) {
        Stream<Grant> allows = state.grants().on(new Securable.Entity(id)).filter(grant -> !grant.denies());
        return forgetIfBare(rebind(state.with(state.grants().minusAll(allows)), id, null, Status.DROPPED), id);
    }

    private static AccessState leaveFiles(AccessState before, AccessEvent.FilesLeft event) {
        Id id = event.object();
        AccessState state = before.with(before.places()
                .with(before.places().leftovers().plus(new Leftover(id, event.path(), event.locations()))));
        if (!event.locations().isEmpty()) {
            return state;
        }
        if (state.bindings().get(id).filter(binding -> !binding.attached()).isPresent()) {
            state = forgetIfBare(state, id);
        }
        // A table that is gone but remembered keeps its empty entry, which says that its files have been seen to.
        return state.bindings().get(id).filter(binding -> !binding.attached()).isPresent()
                ? state
                : state.with(state.places().with(state.places().leftovers().minus(id)));
    }

    private static AccessState dropNamespace(AccessState state, Securable namespace) {
        return state.with(state.grants().minusAll(state.grants().on(namespace)).withInheritance(namespace, true));
    }

    private static AccessState move(AccessState before, Id id, ObjectPath to) {
        AccessState state = rebind(before, id, to, Status.ATTACHED);
        return state.with(state.tags().moved(id, state.bindings()));
    }

    private static AccessState rebind(AccessState state, Id id, @Nullable ObjectPath to, Status status) {
        return state.bindings()
                .get(id)
                .map(old -> new Binding(id, to == null ? old.path() : to, old.uuid(), status, state.revision()))
                .map(binding -> bind(state, binding))
                .orElse(state);
    }

    private static AccessState bind(AccessState state, Binding binding) {

        AccessState left = state.bindings()
                .get(binding.id())
                .filter(old -> !binding.attached() || !old.path().equals(binding.path()))
                .map(old -> state.with(state.names().left(old, state))
                        .with(state.readRules().left(old, state)))
                .orElse(state);
        return left.with(left.bindings().plus(binding)).with(left.names().taken(binding));
    }

    /** An object that is gone is remembered only for the sake of what is bound to it, so churn leaves nothing behind. */
    private static AccessState forgetIfBare(AccessState state, Id id) {
        var object = new Securable.Entity(id);
        boolean bare = state.grants().on(object).findAny().isEmpty()
                && !state.grants().cutOff(object)
                && state.readRules().guardEnd(id).isEmpty()
                && !isAwaited(state, id)
                && state.bindings().get(id).filter(state.tags()::restsOn).isEmpty();
        AccessState unlocated = state.with(state.places().locate(id, List.of()));
        return !bare
                ? unlocated
                : unlocated
                        .with(state.bindings().forget(id))
                        .with(state.tags().forget(id, state.bindings()))
                        .with(state.names().forget(id))
                        .with(state.reporting()
                                .with(state.reporting().suggestions().forget(id)));
    }

    /** A table that vanished and left files must be known again when it turns up, or it would be shut out of its own files. */
    private static boolean isAwaited(AccessState state, Id id) {
        return state.bindings()
                        .get(id)
                        .filter(binding -> binding.status() == Status.DETACHED)
                        .isPresent()
                && !state.places().leftovers().locationsOf(id).isEmpty();
    }
}
