package io.floegate.gateway.enforce;

import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.EventCases;
import io.floegate.eventlog.model.Asset;
import io.floegate.eventlog.model.Edge;
import io.floegate.eventlog.model.TagClearance;
import io.floegate.eventlog.model.TagName;
import io.floegate.eventlog.model.Tagging;
import io.floegate.projections.state.AccessState;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A change to tags or lineage in a few words, for a difference and for the audit log.
 *
 * @param about absent if it holds in the whole realm
 * @param other the source of an edge, which whoever may know of its target may not see
 */
public record TagEvents(
        boolean adds,
        String what,
        @Nullable Asset about,
        @Nullable Asset other,
        List<TagName> tags) {

    private static final EventCases<AccessEvent, AccessState, Optional<TagEvents>> CASES =
            EventCases.<AccessEvent, AccessState, Optional<TagEvents>>over(AccessEvent.class)
                    .on(AccessEvent.Tagged.class, (s, e) -> tagging(true, e.tagging(), s))
                    .on(AccessEvent.Untagged.class, (s, e) -> tagging(false, e.tagging(), s))
                    .on(AccessEvent.TagRestricted.class, (s, e) -> ofRealm(true, "restriction of " + e.tag(), e.tag()))
                    .on(
                            AccessEvent.TagUnrestricted.class,
                            (s, e) -> ofRealm(false, "restriction of " + e.tag(), e.tag()))
                    .on(AccessEvent.Cleared.class, (s, e) -> clearance(true, e.clearance(), s))
                    .on(AccessEvent.ClearanceEnded.class, (s, e) -> clearance(false, e.clearance(), s))
                    .on(AccessEvent.LineageSet.class, (s, e) -> edge(true, e.edge(), s))
                    .on(AccessEvent.LineageRemoved.class, (s, e) -> edge(false, e.edge(), s))
                    .onEach(
                            (s, e) -> Optional.empty(),
                            AccessEvent.RealmCreated.class,
                            AccessEvent.PolicyActivated.class,
                            AccessEvent.CatalogAttached.class,
                            AccessEvent.PrincipalCreated.class,
                            AccessEvent.PrincipalUpdated.class,
                            AccessEvent.PrincipalDeleted.class,
                            AccessEvent.RoleCreated.class,
                            AccessEvent.RoleUpdated.class,
                            AccessEvent.RoleDeleted.class,
                            AccessEvent.RoleAssigned.class,
                            AccessEvent.RoleUnassigned.class,
                            AccessEvent.Granted.class,
                            AccessEvent.Revoked.class,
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

    /** @param state in which everything that the event names is known */
    public static Optional<TagEvents> of(AccessEvent event, AccessState state) {
        return CASES.apply(state, event);
    }

    private static Optional<TagEvents> tagging(boolean adds, Tagging set, AccessState state) {
        return Optional.of(new TagEvents(
                adds,
                "tag %s on %s%s"
                        .formatted(
                                set.tag(),
                                TagView.nameOf(state, set.on()),
                                set.column() == null ? "" : " [%s]".formatted(set.columnName())),
                set.on(),
                null,
                List.of(set.tag())));
    }

    private static Optional<TagEvents> clearance(boolean adds, TagClearance clearance, AccessState state) {
        return ofRealm(
                adds,
                "clearance for %s to %s".formatted(clearance.tag(), GrantJson.nameOf(state, clearance.to()))
                        + (clearance.expiresAt() == null ? "" : " until " + clearance.expiresAt())
                        + (clearance.reason() == null ? "" : " (%s)".formatted(clearance.reason())),
                clearance.tag());
    }

    private static Optional<TagEvents> edge(boolean adds, Edge edge, AccessState state) {
        return Optional.of(new TagEvents(
                adds,
                "edge into %s, %s%s"
                        .formatted(
                                TagView.nameOf(state, edge.target()),
                                edge.propagation(),
                                edge.blocked().isEmpty() ? "" : " but for " + edge.blocked()),
                edge.target(),
                edge.source(),
                edge.blocked()));
    }

    private static Optional<TagEvents> ofRealm(boolean adds, String what, TagName tag) {
        return Optional.of(new TagEvents(adds, what, null, null, List.of(tag)));
    }
}
