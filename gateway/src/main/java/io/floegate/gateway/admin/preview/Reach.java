package io.floegate.gateway.admin.preview;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.EventHandlers;
import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Stop;
import io.floegate.eventlog.model.Subject;
import io.floegate.eventlog.model.TagName;
import io.floegate.gateway.admin.call.Directory;
import io.floegate.gateway.admin.call.Edit;
import io.floegate.gateway.enforce.input.SubjectGrants;
import io.floegate.projections.state.AccessState;
import io.floegate.projections.state.Binding;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What the events of a change bear on, so that a preview asks the policy about no more than that. */
final class Reach {
    private static final EventHandlers<AccessEvent, Reach> CASES = EventHandlers.<AccessEvent, Reach>over(
                    AccessEvent.class)
            .on(AccessEvent.Granted.class, (r, e) -> r.grant(e.grant()))
            .on(AccessEvent.Revoked.class, (r, e) -> r.grant(e.grant()))
            .on(AccessEvent.RoleAssigned.class, (r, e) -> r.role(e.role(), r.after, e.to()))
            .on(AccessEvent.RoleUnassigned.class, (r, e) -> r.role(e.role(), r.before, e.from()))
            .on(AccessEvent.RoleDeleted.class, (r, e) -> r.role(e.role(), r.before, null))
            .on(AccessEvent.PrincipalDeleted.class, (r, e) -> r.principal(e.principal()))
            .on(AccessEvent.Stopped.class, (r, e) -> r.stop(e.stop().scope()))
            .on(AccessEvent.Resumed.class, (r, e) -> r.stop(e.scope()))
            .on(AccessEvent.TagRestricted.class, (r, e) -> r.tags.add(e.tag()))
            .on(AccessEvent.TagUnrestricted.class, (r, e) -> r.tags.add(e.tag()))
            .on(AccessEvent.Cleared.class, (r, e) -> r.tags.add(e.clearance().tag()))
            .on(
                    AccessEvent.ClearanceEnded.class,
                    (r, e) -> r.tags.add(e.clearance().tag()))
            // Where tags go is found by comparing the states. No previewed route changes access with one of the others.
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
                    AccessEvent.ReviewOpened.class,
                    AccessEvent.ReviewAnswered.class,
                    AccessEvent.ReviewClosed.class,
                    AccessEvent.KeyRetired.class,
                    AccessEvent.RootRecovered.class)
            .build();

    private final AccessState before;
    private final AccessState after;
    private final Set<Grant> grants = new LinkedHashSet<>();
    private final Set<Grantee> roles = new HashSet<>();
    private final Set<TagName> tags = new HashSet<>();
    private final Set<Id> principals = new HashSet<>();
    private boolean changesGrants;

    Reach(Edit edit) {
        this.before = edit.state();
        this.after = edit.after();
        edit.events().forEach(event -> CASES.accept(this, event));
    }

    /** Those that somebody gets or loses. */
    Stream<Grant> grants() {
        return grants.stream();
    }

    /** A change to one principal leaves the other holders of its grants alone. */
    boolean concerns(Subject subject) {
        return changesGrants || principals.isEmpty() || principals.contains(subject.principal());
    }

    /** Whether the table's tags change, or the restrictions, masks and filters that hold for some of its readers. */
    boolean touches(Binding table) {
        Asset asset = Asset.of(table.id());
        List<TagName> carried = after.tags().carriedBy(table.path(), table.id());
        return !before.tags()
                        .lineage()
                        .marksOf(asset)
                        .equals(after.tags().lineage().marksOf(asset))
                || !before.tags().carriedBy(table.path(), table.id()).equals(carried)
                || carried.stream().anyMatch(own -> tags.stream().anyMatch(own::isA))
                || before.readRules().masksOn(table.id()).stream()
                        .anyMatch(mask -> !Collections.disjoint(mask.except(), roles))
                || before.readRules().filtersOn(table.id()).stream()
                        .anyMatch(filter -> !Collections.disjoint(filter.to(), roles));
    }

    private void grant(Grant grant) {
        grants.add(grant);
        changesGrants = true;
    }

    /** A role also gives its clearances, and its exceptions from masks. */
    private void role(Id id, AccessState holding, @Nullable Grantee holder) {
        Grantee role = Grantee.role(id);
        roles.add(role);
        Directory.grantsThrough(holding, id).forEach(grants::add);
        before.tags().clearancesOf(role).forEach(clearance -> tags.add(clearance.tag()));
        before.readRules().masksOnTags().stream()
                .filter(mask -> mask.except().contains(role))
                .flatMap(mask -> Stream.ofNullable(mask.tag()))
                .forEach(tags::add);
        if (holder != null && holder.type() == Grantee.Type.PRINCIPAL) {
            principals.add(new Id(holder.key()));
        }
    }

    private void stop(Stop.Scope scope) {
        if (scope.job() == null && scope.principal() != null) {
            principal(scope.principal());
        }
    }

    private void principal(Id id) {
        principals.add(id);
        before.principals()
                .get(id)
                .ifPresent(principal -> new SubjectGrants(before, before.subjectOf(principal))
                        .allows()
                        .forEach(grants::add));
    }
}
