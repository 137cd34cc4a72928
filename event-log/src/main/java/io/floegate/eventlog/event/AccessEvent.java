package io.floegate.eventlog.event;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.AccessRequest;
import io.floegate.eventlog.model.Columns;
import io.floegate.eventlog.model.Edge;
import io.floegate.eventlog.model.Grant;
import io.floegate.eventlog.model.GrantReview;
import io.floegate.eventlog.model.Grantee;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Identity;
import io.floegate.eventlog.model.JobToken;
import io.floegate.eventlog.model.LineageKey;
import io.floegate.eventlog.model.Location;
import io.floegate.eventlog.model.Manifest;
import io.floegate.eventlog.model.Mask;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Principal;
import io.floegate.eventlog.model.Promotion;
import io.floegate.eventlog.model.Role;
import io.floegate.eventlog.model.RowFilter;
import io.floegate.eventlog.model.Securable;
import io.floegate.eventlog.model.Staging;
import io.floegate.eventlog.model.Stop;
import io.floegate.eventlog.model.SuggestedEdge;
import io.floegate.eventlog.model.TagClearance;
import io.floegate.eventlog.model.TagName;
import io.floegate.eventlog.model.Tagging;
import io.floegate.eventlog.model.UnmatchedDataset;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A change to who may do what. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
public sealed interface AccessEvent {
    /** Whether a node that has not seen this event yet might allow something that it should not. */
    default boolean mayRemoveAccess() {
        return true;
    }

    /** An event that brings something new into being, and so takes nothing away. */
    sealed interface Creation extends AccessEvent {
        @Override
        default boolean mayRemoveAccess() {
            return false;
        }
    }

    @JsonTypeName("realm-created")
    record RealmCreated(String realm, Duration maxStaleness) implements Creation {}

    /**
     * @param bundle an OPA bundle with its Wasm module, in base64
     * @param builtInVersion absent for a bundle that did not come with the product
     */
    @JsonTypeName("policy-activated")
    record PolicyActivated(
            String digest, String bundle, @Nullable Integer builtInVersion) implements AccessEvent {
        @Override
        public String toString() {
            return "policy " + digest;
        }
    }

    @JsonTypeName("catalog-attached")
    record CatalogAttached(String catalog) implements Creation {}

    @JsonTypeName("principal-created")
    record PrincipalCreated(Principal principal) implements Creation {}

    @JsonTypeName("principal-updated")
    record PrincipalUpdated(Principal principal) implements AccessEvent {}

    @JsonTypeName("principal-deleted")
    record PrincipalDeleted(Id principal) implements AccessEvent {}

    @JsonTypeName("role-created")
    record RoleCreated(Role role) implements Creation {}

    @JsonTypeName("role-updated")
    record RoleUpdated(Role role) implements AccessEvent {}

    /** Its grants and assignments end with it. */
    @JsonTypeName("role-deleted")
    record RoleDeleted(Id role) implements AccessEvent {}

    /** Not a creation: the role may carry denies. */
    @JsonTypeName("role-assigned")
    record RoleAssigned(Id role, Grantee to) implements AccessEvent {}

    @JsonTypeName("role-unassigned")
    record RoleUnassigned(Id role, Grantee from) implements AccessEvent {}

    @JsonTypeName("granted")
    record Granted(Grant grant) implements AccessEvent {
        @Override
        public boolean mayRemoveAccess() {
            return grant.denies();
        }
    }

    /** Carries the whole grant, so that the record says by itself what was taken away. */
    @JsonTypeName("revoked")
    record Revoked(Grant grant) implements AccessEvent {}

    @JsonTypeName("inheritance-set")
    record InheritanceSet(Securable on, boolean inherits) implements AccessEvent {}

    /** A new id for the table or view at a name that was free; or, for a known id, the UUID that its table has gained. */
    @JsonTypeName("object-bound")
    record ObjectBound(Id object, ObjectPath path, String uuid) implements Creation {}

    /** Also attaches an object that was detached. */
    @JsonTypeName("object-moved")
    record ObjectMoved(Id object, ObjectPath to) implements AccessEvent {}

    /** It vanished behind the gateway's back. Its rights wait for its UUID to turn up again. */
    @JsonTypeName("object-detached")
    record ObjectDetached(Id object) implements AccessEvent {}

    /** Its allows end. Its denies and its cut-off are kept for whatever comes back with its UUID. */
    @JsonTypeName("object-dropped")
    record ObjectDropped(Id object) implements AccessEvent {}

    /** The grants and the cut-off on that very path end. Only older releases write it: a drop now revokes just the allows. */
    @JsonTypeName("namespace-dropped")
    record NamespaceDropped(ObjectPath path) implements AccessEvent {}

    /**
     * A namespace was created or dropped, so what the log says under that path until now is of an earlier one. It changes no grant.
     *
     * @param createdAt when the create was decided; absent for a drop
     */
    @Internal
    @JsonTypeName("namespace-reset")
    record NamespaceReset(ObjectPath path, @Nullable Instant createdAt) implements Creation {}

    /** A user is tied to a principal, or their groups have changed. */
    @JsonTypeName("identity-linked")
    record IdentityLinked(Identity identity) implements AccessEvent {}

    @JsonTypeName("identity-unlinked")
    record IdentityUnlinked(Identity identity) implements AccessEvent {}

    @JsonTypeName("job-token-issued")
    record JobTokenIssued(JobToken token) implements Creation {}

    /**
     * @param login names a token and those that were exchanged for it; it is no secret
     * @param until when the last of them expires
     */
    @JsonTypeName("signed-out")
    record SignedOut(Id login, Id principal, Instant until) implements AccessEvent {}

    @JsonTypeName("stopped")
    record Stopped(Stop stop) implements AccessEvent {}

    @JsonTypeName("resumed")
    record Resumed(Stop.Scope scope) implements AccessEvent {}

    @JsonTypeName("access-requested")
    record AccessRequested(AccessRequest request) implements Creation {}

    /** Its grants are events of the same change. */
    @JsonTypeName("request-approved")
    record RequestApproved(Id request, AccessRequest.Answer answer) implements Creation {}

    @JsonTypeName("request-rejected")
    record RequestRejected(Id request, AccessRequest.Answer answer) implements Creation {}

    /** @param locations the main one first, then the other present ones, then some former ones */
    @JsonTypeName("object-located")
    record ObjectLocated(Id object, List<Location> locations) implements Creation {}

    @JsonTypeName("table-staged")
    record TableStaged(Staging staging) implements Creation {}

    /** Every table of the catalog has been looked at once. */
    @JsonTypeName("catalog-synced")
    record CatalogSynced(String catalog) implements Creation {}

    /** @param endsTables whether the name now means another upstream, so that each table of the old one counts as dropped */
    @JsonTypeName("catalog-pinned")
    record CatalogPinned(String catalog, Manifest manifest, boolean endsTables) implements AccessEvent {}

    /** A node adopted other settings for its catalogs. They are not in the log, and neither is any effect on the state. */
    @JsonTypeName("catalogs-reloaded")
    record CatalogsReloaded(List<String> added, List<String> changed, List<String> removed) implements AccessEvent {}

    /** A table has left locations for which keys may still be out. Until those end, no table of another name may go there. */
    @JsonTypeName("places-held")
    record PlacesHeld(ObjectPath path, List<Location> locations, Instant until) implements Creation {}

    /**
     * The files at these locations stay under the rights on that table, though it is gone from there.
     *
     * @param locations all that it has left so far; none once they are purged, released or taken over
     */
    @JsonTypeName("files-left")
    record FilesLeft(Id object, ObjectPath path, List<Location> locations) implements Creation {}

    /** The request of that decision is about to put a table at this name and these locations. */
    @JsonTypeName("locations-reserved")
    record LocationsReserved(Id decision, ObjectPath path, List<Location> locations, Instant until)
            implements Creation {}

    @JsonTypeName("reservation-ended")
    record ReservationEnded(Id decision) implements Creation {}

    /** @param location the main one, by which lineage events name a table */
    @JsonTypeName("object-described")
    record ObjectDescribed(
            Id object, Columns columns, @Nullable Location location) implements Creation {}

    /** An approved promotion was applied to the table with that id. */
    @JsonTypeName("promoted")
    record Promoted(Id request, Promotion.Source source, Id object) implements AccessEvent {}

    @JsonTypeName("tagged")
    record Tagged(Tagging tagging) implements AccessEvent {}

    @JsonTypeName("untagged")
    record Untagged(Tagging tagging) implements AccessEvent {}

    /** The whole edge, new or changed. */
    @JsonTypeName("lineage-set")
    record LineageSet(Edge edge) implements AccessEvent {}

    @JsonTypeName("lineage-removed")
    record LineageRemoved(Edge edge) implements AccessEvent {}

    /** @param write a digest of the reporter, the run and the output, whose later events without columns then add nothing */
    @JsonTypeName("columns-reported")
    record ColumnsReported(String write) implements Creation {}

    /** It replaces what the same principal has reported of that dataset. */
    @JsonTypeName("dataset-unmatched")
    record DatasetUnmatched(UnmatchedDataset entry) implements Creation {}

    /** The gateway has found the table that this principal meant. The edges are events of the same change. */
    @JsonTypeName("dataset-matched")
    record DatasetMatched(String dataset, Id reporter, Id object) implements Creation {}

    /** @param to the name of the table or view that the dataset means from now on; absent if it is none */
    @JsonTypeName("dataset-mapped")
    record DatasetMapped(String dataset, @Nullable ObjectPath to) implements Creation {}

    @JsonTypeName("edge-suggested")
    record EdgeSuggested(SuggestedEdge suggestion) implements Creation {}

    /** The edge of an accepted one is an event of the same change. */
    @JsonTypeName("suggestion-answered")
    record SuggestionAnswered(SuggestedEdge suggestion, boolean accepted) implements Creation {}

    @JsonTypeName("lineage-key-issued")
    record LineageKeyIssued(LineageKey key) implements Creation {}

    @JsonTypeName("lineage-key-revoked")
    record LineageKeyRevoked(Id key, Id principal) implements AccessEvent {}

    @JsonTypeName("tag-restricted")
    record TagRestricted(TagName tag) implements AccessEvent {}

    @JsonTypeName("tag-unrestricted")
    record TagUnrestricted(TagName tag) implements Creation {}

    @JsonTypeName("cleared")
    record Cleared(TagClearance clearance) implements Creation {}

    @JsonTypeName("clearance-ended")
    record ClearanceEnded(TagClearance clearance) implements AccessEvent {}

    @JsonTypeName("mask-added")
    record MaskAdded(Mask mask) implements AccessEvent {}

    @JsonTypeName("mask-removed")
    record MaskRemoved(Mask mask) implements AccessEvent {}

    /** Not a creation: a table's first filter hides its rows from all that it does not name. */
    @JsonTypeName("filter-added")
    record FilterAdded(RowFilter filter) implements AccessEvent {}

    @JsonTypeName("filter-removed")
    record FilterRemoved(RowFilter filter) implements AccessEvent {}

    @JsonTypeName("review-opened")
    record ReviewOpened(GrantReview review) implements Creation {}

    /** Its revokes are events of the same change. */
    @JsonTypeName("review-answered")
    record ReviewAnswered(Id review, int item, GrantReview.Answer answer) implements Creation {}

    @JsonTypeName("review-closed")
    record ReviewClosed(Id review, String by) implements Creation {}

    /** The record that holds this retires the realm key of that id. */
    @JsonTypeName("key-retired")
    record KeyRetired(String key) implements AccessEvent {}

    /** Somebody with the realm key gave root a new secret, by the other events of the change. */
    @JsonTypeName("root-recovered")
    record RootRecovered(String operator, String reason) implements AccessEvent {}
}
