package io.floegate.gateway.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.floegate.eventlog.Internal;
import io.floegate.gateway.api.GrantEndpoints.Place;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Recorded reviews, in which owners keep or revoke the grants on what they own. */
@Internal
public final class ReviewEndpoints {
    public static final Endpoint<NewReview, ReviewSummary> OPEN = Endpoint.post(
            "/reviews",
            "openReview",
            NewReview.class,
            201,
            ReviewSummary.class,
            "Open a review of the allows on an object and under it. It needs CATALOG_MANAGE_ACCESS there");
    public static final Endpoint<Endpoint.None, ReviewList> LIST = Endpoint.get(
            "/reviews",
            "listReviews",
            Endpoint.None.class,
            ReviewList.class,
            "The reviews of which the caller manages or audits something");
    public static final Endpoint<Endpoint.None, ReviewReport> SHOW = Endpoint.get(
            "/reviews/{id}",
            "showReview",
            Endpoint.None.class,
            ReviewReport.class,
            "A review's items, as far as the caller manages or audits them");
    public static final Endpoint<ReviewAnswer, ReviewReport> ANSWER = Endpoint.post(
            "/reviews/{id}/answers",
            "answerReview",
            ReviewAnswer.class,
            200,
            ReviewReport.class,
            "Keep or revoke items, all or none. The reply has those items");
    public static final Endpoint<ReviewClosing, ReviewSummary> CLOSE = Endpoint.post(
            "/reviews/{id}/closing",
            "closeReview",
            ReviewClosing.class,
            200,
            ReviewSummary.class,
            "Close a review, after which its result no longer changes");

    private ReviewEndpoints() {}

    public record NewReview(
            String name,
            @Doc(Texts.NAME) @Nullable String on,

            @Doc(value = Texts.KIND, schema = Texts.KINDS) @Nullable
            String kind,

            @Doc("A time, or a length such as 14d") String due) {}

    public record ReviewAnswer(
            @Doc("Numbers and ranges, such as 1,4-7") String items,
            @Doc(schema = "enum: [keep, revoke]") String answer,
            @Nullable String reason) {}

    public record ReviewClosing(boolean revokeUnanswered) implements Endpoint.OptionalBody {}

    public record ReviewList(List<ReviewSummary> reviews) {}

    public record ReviewSummary(
            String id,
            String name,
            @JsonUnwrapped Place place,
            @Doc(schema = "enum: [open, overdue, closed]") String status,
            String openedBy,
            Instant openedAt,
            Instant due,
            @Nullable String closedBy,
            @Nullable Instant closedAt,
            @Doc("Of the items that the caller is shown") int total,
            int unanswered) {}

    public record ReviewReport(
            ReviewSummary review,
            @Doc("Of the log, as of which this holds") long revision,

            @Doc("Whether items are left out that the caller neither manages nor audits")
            boolean partial,

            List<ReviewItem> items,

            @Doc("While it is open: the numbers of the items that the caller may answer") @Omitted @Nullable
            List<Integer> answerable,

            @Doc("While it is open: whether the caller may close it") @Omitted @Nullable
            Boolean closable) {}

    public record ReviewItem(
            int number,
            @JsonUnwrapped Place place,
            List<String> privileges,
            List<String> to,
            @Doc("The role that carries the grants") String role,
            @Nullable Instant expiresAt,
            List<String> refs,
            @Nullable String reason,

            @Doc("Who was asked; empty for those who manage access")
            List<String> owner,

            @Doc("To the minute, as of the answer. Absent if the log has no use") @Nullable
            Instant lastUsed,

            @Doc(schema = "enum: [unanswered, kept, revoked, ended]")
            String result,

            @Nullable String answeredBy,
            @Nullable Instant answeredAt,
            @Nullable String note,
            boolean late,

            @Doc("Whether whoever answered holds the grants")
            boolean ownAccess) {}
}
