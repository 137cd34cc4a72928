package io.floegate.projections.history;

import io.floegate.eventlog.chain.AccessRecord;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.Change;
import io.floegate.eventlog.event.EventHandlers;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.ObjectPath;
import java.util.List;
import java.util.stream.Stream;

/** What a history remembers of an event, beside its effect on the state. */
interface Notes {

    EventHandlers<AccessEvent, Notes> CASES = EventHandlers.<AccessEvent, Notes>over(AccessEvent.class)
            .on(AccessEvent.Granted.class, (notes, e) -> notes.granted(e.grant().id()))
            .on(AccessEvent.Revoked.class, (notes, e) -> notes.revoked(e.grant().id()))
            .on(AccessEvent.RoleAssigned.class, Notes::assigned)
            .on(AccessEvent.ObjectBound.class, (notes, e) -> {
                notes.named(e.object(), e.path());
                notes.bound(e);
            })
            .on(AccessEvent.ObjectMoved.class, (notes, e) -> notes.named(e.object(), e.to()))
            .on(AccessEvent.NamespaceReset.class, Notes::reset)
            .on(AccessEvent.PolicyActivated.class, (notes, e) -> notes.activatedPolicy())
            .ignoring(
                    AccessEvent.RealmCreated.class,
                    AccessEvent.CatalogAttached.class,
                    AccessEvent.PrincipalCreated.class,
                    AccessEvent.PrincipalUpdated.class,
                    AccessEvent.PrincipalDeleted.class,
                    AccessEvent.RoleCreated.class,
                    AccessEvent.RoleUpdated.class,
                    AccessEvent.RoleDeleted.class,
                    AccessEvent.RoleUnassigned.class,
                    AccessEvent.InheritanceSet.class,
                    AccessEvent.ObjectDetached.class,
                    AccessEvent.ObjectDropped.class,
                    AccessEvent.NamespaceDropped.class,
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

    void granted(Id grant);

    void revoked(Id grant);

    void assigned(AccessEvent.RoleAssigned assignment);

    void named(Id object, ObjectPath name);

    void bound(AccessEvent.ObjectBound binding);

    default void activatedPolicy() {}

    default void reset(AccessEvent.NamespaceReset namespace) {}

    static AccessHistory.Origin originOf(AccessRecord record, Change change) {
        return new AccessHistory.Origin(
                change.decision() == null ? null : change.decision().subject().name(),
                record.time(),
                record.revision());
    }

    /** A table that is bound again under its name has no new one. */
    static List<ObjectPath> withName(List<ObjectPath> names, ObjectPath name) {
        return !names.isEmpty() && names.get(names.size() - 1).equals(name)
                ? names
                : Stream.concat(names.stream(), Stream.of(name)).toList();
    }
}
