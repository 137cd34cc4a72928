package io.floegate.gateway.notify;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.event.AccessEvent;
import io.floegate.eventlog.event.EventCases;
import io.floegate.eventlog.model.GrantReview;
import io.floegate.gateway.config.hooks.NoticeKind;
import io.floegate.gateway.http.Json;
import io.floegate.projections.history.AccessHistory;
import io.floegate.projections.history.HistoryIndex;
import io.floegate.projections.history.StoredHistory;
import io.floegate.projections.state.AccessState;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** The notices that changes of access give. The position is a revision. */
record AccessFeed(Supplier<AccessState> state, HistoryIndex history) implements Feed<Notice> {
    private static final int REVISIONS_AT_ONCE = 64;

    private static final EventCases<AccessEvent, AccessHistory.Step, Optional<Notice>> NOTICES =
            EventCases.<AccessEvent, AccessHistory.Step, Optional<Notice>>over(AccessEvent.class)
                    .on(
                            AccessEvent.AccessRequested.class,
                            (step, e) -> RequestNotices.of(
                                    NoticeKind.REQUEST_FILED,
                                    "A request waits for approval",
                                    e.request().id(),
                                    step))
                    .on(
                            AccessEvent.RequestApproved.class,
                            (step, e) -> RequestNotices.of(
                                    NoticeKind.REQUEST_APPROVED, "A request was approved", e.request(), step))
                    .on(
                            AccessEvent.RequestRejected.class,
                            (step, e) -> RequestNotices.of(
                                    NoticeKind.REQUEST_REJECTED, "A request was rejected", e.request(), step))
                    .on(AccessEvent.ReviewOpened.class, (step, e) -> Optional.of(reviewNotice(e.review())))
                    .onEach(
                            (step, e) -> Optional.empty(),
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
                            AccessEvent.TagRestricted.class,
                            AccessEvent.TagUnrestricted.class,
                            AccessEvent.Cleared.class,
                            AccessEvent.ClearanceEnded.class,
                            AccessEvent.MaskAdded.class,
                            AccessEvent.MaskRemoved.class,
                            AccessEvent.FilterAdded.class,
                            AccessEvent.FilterRemoved.class,
                            AccessEvent.ReviewAnswered.class,
                            AccessEvent.ReviewClosed.class,
                            AccessEvent.KeyRetired.class,
                            AccessEvent.RootRecovered.class)
                    .build();

    @Override
    public String name() {
        return "access";
    }

    @Override
    public String end() {
        return Long.toString(state.get().revision());
    }

    @Override
    public Batch<Notice> after(String position) {
        long from = Long.parseLong(position);
        if (state.get().revision() <= from) {
            return Batch.none(position);
        }
        StoredHistory past = history.read();
        long to = Math.max(from, Math.min(past.revision(), from + REVISIONS_AT_ONCE));
        var notices = new ArrayList<Notice>();
        past.retrace(
                from,
                to,
                step -> step.change()
                        .events()
                        .forEach(event -> NOTICES.apply(step, event).ifPresent(notices::add)));
        return new Batch<>(notices, Long.toString(to));
    }

    private static Notice reviewNotice(GrantReview review) {
        List<String> owners = review.items().stream()
                .flatMap(item -> item.owner().stream())
                .distinct()
                .sorted()
                .toList();
        ObjectNode data = Json.object()
                .put("id", review.id().value())
                .put("name", review.name())
                .put("on", review.path().toString())
                .put("due", review.due().toString())
                .put("total", review.items().size());
        owners.forEach(data.putArray("owners")::add);
        var facts = new Notice.Facts()
                .with("Name", review.name())
                .with("On", review.path())
                .with("Items", review.items().size())
                .with("Due", review.due())
                .with("Asked to answer", owners.isEmpty() ? "those who manage access" : String.join(", ", owners))
                .with("Review", review.id());
        return new Notice(
                NoticeKind.REVIEW_OPENED,
                "review-opened-" + review.id(),
                review.openedAt(),
                "A review of grants was opened",
                facts,
                data,
                "audit?kind=review");
    }
}
