package io.floegate.gateway.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.Internal;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Requests for grants, deletions and promotions, which somebody else approves. */
@Internal
public final class RequestEndpoints {

    private static final String STATUSES = "enum: [pending, approved, applied, rejected, lapsed]";
    private static final String AS_IT_STANDS = "The request as it now stands";

    public static final Endpoint<RequestQuery, RequestList> LIST = Endpoint.get(
            "/requests",
            "listRequests",
            RequestQuery.class,
            RequestList.class,
            "The caller's access requests, those for the caller, and those that the caller could answer");
    public static final Endpoint<NewRequest, RequestView> REQUEST = Endpoint.post(
            "/requests",
            "requestAccess",
            NewRequest.class,
            201,
            RequestView.class,
            "Ask for an expiring grant, or for an approved one to go on");
    public static final Endpoint<Endpoint.None, RequestDetails> SHOW = Endpoint.get(
            "/requests/{id}",
            "showRequest",
            Endpoint.None.class,
            RequestDetails.class,
            "One request, with its files while it waits to delete them");
    public static final Endpoint<Approval, ApprovedRequest> APPROVE = Endpoint.post(
                    "/requests/{id}/approval",
                    "approveRequest",
                    Approval.class,
                    200,
                    ApprovedRequest.class,
                    "Approve somebody else's request, which makes its grant or deletes its files")
            .described("A 503 from the store says whether the request is still pending, or some files may be gone");
    public static final Endpoint<AnswerNote, RequestView> REJECT = Endpoint.post(
            "/requests/{id}/rejection",
            "rejectRequest",
            AnswerNote.class,
            200,
            RequestView.class,
            "Reject a request, or withdraw one's own");
    public static final Endpoint<NewDeletion, RequestView> REQUEST_DELETION = Endpoint.post(
            "/deletions",
            "requestDeletion",
            NewDeletion.class,
            201,
            RequestView.class,
            "Ask for files of a table to be deleted, which happens when somebody else approves");
    public static final Endpoint<NewPromotion, FiledPromotion> PLAN_PROMOTION = Endpoint.post(
            "/promotions",
            "planPromotion",
            NewPromotion.class,
            201,
            FiledPromotion.class,
            "Compare two tables, and file the change to the target as a request");
    public static final Endpoint<NewPromotion, PromotionPlan> COMPARE_TABLES =
            PLAN_PROMOTION.replying(200, PromotionPlan.class);
    public static final Endpoint<Endpoint.None, AppliedPromotion> APPLY_PROMOTION = Endpoint.post(
            "/promotions/{id}/application",
            "applyPromotion",
            Endpoint.None.class,
            200,
            AppliedPromotion.class,
            "Commit an approved promotion under the caller's own rights");
    public static final Endpoint<DefinitionQuery, ObjectNode> SHOW_DEFINITION = Endpoint.get(
                    "/definition",
                    "showDefinition",
                    DefinitionQuery.class,
                    ObjectNode.class,
                    "A table's metadata without its history, location and private properties")
            .described("The reply is in the form of Iceberg's table metadata");

    private RequestEndpoints() {}

    public record RequestQuery(
            @Doc(schema = STATUSES) @Nullable String status,

            @Doc(value = "Also gives each request's standing", schema = "type: boolean") @Nullable
            String standing) {}

    public record NewRequest(
            @Doc(value = Texts.PRIVILEGES, schema = "minItems: 1, maxItems: 64") @Nullable
            List<String> privileges,

            @Doc(Texts.NAME) @Nullable String on,

            @Doc(value = Texts.KIND, schema = Texts.KINDS) @Nullable
            String kind,

            @Doc(Texts.GRANTEE) @Nullable String to,

            @Doc("Such as 30m. It must be given") @JsonProperty("for") @Nullable
            String length,

            @Doc(Texts.TIME) @Nullable String notBefore,
            String reason,

            @Doc("The id of an approved request; then only for and reason are given") @JsonProperty("extends") @Nullable
            String extended) {}

    public record AnswerNote(@Nullable String reason) implements Endpoint.OptionalBody {}

    public record Approval(
            @Nullable String reason,

            @Doc(
                    value = "Which is meant, if the request does not say and the name is that of two objects",
                    schema = Texts.KINDS)
            @Nullable
            String kind)
            implements Endpoint.OptionalBody {}

    public record NewDeletion(
            @Doc(Texts.NAME) String on,
            @Doc(schema = "minItems: 1, maxItems: 5000") List<String> files,
            @Nullable String reason) {}

    public record NewPromotion(
            @Doc(Texts.NAME) String source,
            @Doc(Texts.NAME) String target,

            @Doc("The URL of another gateway that serves the source") @Nullable
            String sourceGateway,

            @Doc("What /definition gave there") @Nullable ObjectNode sourceMetadata,
            boolean prune,
            boolean dryRun,
            @Nullable String reason) {
        /** A URI in it may hold a password. */
        @Override
        public String toString() {
            return "NewPromotion";
        }
    }

    public record DefinitionQuery(@Doc(Texts.NAME) String table) {}

    @Doc("Oldest first")
    public record RequestList(List<RequestView> requests) {}

    @Doc(AS_IT_STANDS)
    public record RequestView(
            String id,
            @Doc(schema = STATUSES) String status,
            String requester,
            String on,

            @Doc("Only if the name could mean several kinds, and the request says which") @Omitted @Nullable
            String kind,

            List<String> privileges,
            String reason,
            Instant madeAt,
            @JsonUnwrapped @Nullable AskedGrant grant,
            @JsonUnwrapped @Nullable GrantEnd end,
            @JsonUnwrapped @Nullable RequestAnswer answer,

            @Doc("Only in a request to delete files") @Omitted @Nullable
            Integer fileCount,

            @JsonUnwrapped @Nullable AskedPromotion promotion,

            @Doc(
                    value =
                            "If it was asked for: that the caller can answer it, or only reject it; or what has become of its grant",
                    schema = "enum: [answerable, rejectable, in-force, not-yet, expired, revoked, overridden]")
            @Omitted
            @Nullable
            String standing) {
        public RequestView standing(@Nullable String now) {
            return new RequestView(
                    id,
                    status,
                    requester,
                    on,
                    kind,
                    privileges,
                    reason,
                    madeAt,
                    grant,
                    end,
                    answer,
                    fileCount,
                    promotion,
                    now);
        }
    }

    public record AskedGrant(
            @Doc(Texts.GRANTEE) String to,
            @JsonProperty("for") String length,
            @JsonProperty("extends") @Nullable String extended,
            @Nullable Instant notBefore) {}

    /** Of a request for a grant, once it is answered. */
    public record GrantEnd(@Nullable Instant expiresAt) {}

    public record RequestAnswer(
            String answeredBy, Instant answeredAt, @Nullable String note) {}

    public record AskedPromotion(String source, @Nullable String sourceGateway, List<String> changes) {}

    @Doc(AS_IT_STANDS)
    public record RequestDetails(
            @JsonUnwrapped RequestView request,
            @Omitted @Nullable List<String> files) {}

    @Doc(AS_IT_STANDS)
    public record ApprovedRequest(
            @JsonUnwrapped RequestView request,

            @Doc("With spared and failed, for a request to delete files") @Omitted @Nullable
            Integer deleted,

            @Omitted @Nullable Integer spared,
            @Omitted @Nullable Integer failed,
            @Doc(Texts.WARNINGS) @Omitted @Nullable List<String> warnings) {
        public static ApprovedRequest of(RequestView request, @Nullable List<String> warnings) {
            return new ApprovedRequest(request, null, null, null, warnings);
        }
    }

    @Doc("No request was filed; changes and left list the differences")
    public record PromotionPlan(String source, String on, List<String> changes, List<String> left) {}

    @Doc(AS_IT_STANDS)
    public record FiledPromotion(
            @JsonUnwrapped RequestView request,

            @Doc("The differences that are not part of the plan")
            List<String> left) {}

    @Doc(AS_IT_STANDS)
    public record AppliedPromotion(
            @JsonUnwrapped RequestView request, @Nullable String tableUuid) {}
}
