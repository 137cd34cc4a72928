package io.floegate.gateway.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.api.PrincipalEndpoints.JobTokenView;
import io.floegate.gateway.api.RuleEndpoints.ReaderChange;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Grants, denies and inheritance, and why a principal holds a privilege. */
@Internal
public final class GrantEndpoints {

    private static final String EFFECTS = "enum: [allow, deny], default: allow";
    private static final String OVERRIDDEN = "Who would still be refused what they are given, and why";
    private static final String DRY_RUN = "Says what the change would do, without making it. Also needs AUDIT_READ";

    public static final Endpoint<ObjectQuery, GrantList> LIST = Endpoint.get(
            "/grants",
            "listGrants",
            ObjectQuery.class,
            GrantList.class,
            "The grants, denies and cut-offs on an object and under it, as far as the caller manages access there");
    public static final Endpoint<NewGrant, GrantsMade> GRANT = Endpoint.post(
            "/grants",
            "grant",
            NewGrant.class,
            201,
            GrantsMade.class,
            "Allow or deny privileges on an object that exists upstream");
    public static final Endpoint<NewGrant, Preview> PREVIEW_GRANT = GRANT.replying(200, Preview.class);
    public static final Endpoint<Revoke, RevokeReport> REVOKE = Endpoint.post(
            "/revocations",
            "revoke",
            Revoke.class,
            200,
            RevokeReport.class,
            "Take back what POST /grants gave, whatever its limits");
    public static final Endpoint<Revoke, Preview> PREVIEW_REVOKE = REVOKE.replying(200, Preview.class);
    public static final Endpoint<InheritanceChange, Inheritance> SET_INHERITANCE = Endpoint.put(
            "/inheritance",
            "setInheritance",
            InheritanceChange.class,
            Inheritance.class,
            "Switch whether allows from above reach a namespace, table or view");
    public static final Endpoint<ExplainQuery, Explanation> EXPLAIN = Endpoint.get(
            "/explain",
            "explain",
            ExplainQuery.class,
            Explanation.class,
            "Whether a principal holds a privilege or preset. Asking about others, and seeing grants, needs AUDIT_READ");

    public static final Endpoint<IntendedCall, ChangeEffect> PREVIEW_CALL = Endpoint.post(
                    "/previews",
                    "previewChange",
                    IntendedCall.class,
                    200,
                    ChangeEffect.class,
                    "What a change of roles, owners, tags, clearances, stops, reviews or requests would do, without making it")
            .described("It needs the rights for the change, and is refused as the change would be.");

    private GrantEndpoints() {}

    public record ObjectQuery(
            @Doc(Texts.NAME) @Nullable String on,

            @Doc(value = Texts.KIND, schema = Texts.KINDS) @Nullable
            String kind) {}

    public record NewGrant(
            @Doc(value = Texts.PRIVILEGES, schema = "minItems: 1, maxItems: 64")
            List<String> privileges,

            @Doc(Texts.NAME) @Nullable String on,

            @Doc(value = Texts.KIND, schema = Texts.KINDS) @Nullable
            String kind,

            @Doc(Texts.GRANTEE) String to,
            @Doc(schema = EFFECTS) @Nullable String effect,

            @Doc("Such as 30m, in place of expiresAt; counts from notBefore, or from now")
            @JsonProperty("for")
            @Nullable
            String length,

            @Doc(Texts.TIME) @Nullable String notBefore,
            @Doc(Texts.TIME) @Nullable String expiresAt,

            @Doc(
                    value =
                            "An item may hold several patterns, of up to 256 characters each, with commas between them; backticks quote one that holds a space, a quote, a bracket or one of , ; |",
                    schema = "minItems: 1, maxItems: 32")
            @Nullable
            List<String> refs,

            @Doc(schema = "maxLength: 1024") @Nullable String reason,
            @Doc(DRY_RUN) boolean dryRun) {}

    public record Revoke(
            @Doc(value = Texts.PRIVILEGES, schema = "minItems: 1, maxItems: 64")
            List<String> privileges,

            @Doc(Texts.NAME) @Nullable String on,

            @Doc(value = Texts.KIND, schema = Texts.KINDS) @Nullable
            String kind,

            @Doc(Texts.GRANTEE) String from,
            @Doc(schema = EFFECTS) @Nullable String effect,

            @Doc("A grant's id. Takes back only those with the same role, object, limits and reason") @Nullable
            String givenWith,

            @Doc(DRY_RUN) boolean dryRun) {}

    public record InheritanceChange(
            @Doc(Texts.NAME) @Nullable String on,

            @Doc(value = Texts.KIND, schema = Texts.KINDS) @Nullable
            String kind,

            Boolean inherits) {}

    public record ExplainQuery(
            String principal,
            String privilege,
            @Doc(Texts.NAME) @Nullable String on,

            @Doc(value = Texts.KIND, schema = Texts.KINDS) @Nullable
            String kind,

            @Doc(schema = "default: main") @Nullable String ref) {}

    public record Place(String on, String kind) {
        public static Place of(ObjectPath path) {
            return new Place(ObjectPath.format(path.parts()), path.kind().label());
        }
    }

    public record GrantView(
            @JsonUnwrapped Place place,
            @Doc("The role that carries it") String role,
            @Doc("Who holds that role") List<String> to,
            String privilege,
            @Doc(schema = "enum: [allow, deny]") String effect,
            @Omitted @Nullable Instant notBefore,
            @Omitted @Nullable Instant expiresAt,
            @Omitted @Nullable List<String> refs,
            @Omitted @Nullable String reason,
            String id) {}

    @Doc("What is bound there, expired grants included")
    public record GrantList(List<Place> cutOffs, List<GrantView> grants) {}

    @Doc("The grants, in force on every node")
    public record GrantsMade(
            @JsonUnwrapped Place place,
            List<GrantView> grants,
            @Doc(Texts.WARNINGS) @Omitted @Nullable List<String> warnings) {}

    @Doc("The revoke is final on every node")
    public record RevokeReport(
            @Doc("With kind, only for the right to impersonate a principal") @Omitted @Nullable
            String on,

            @Omitted @Nullable String kind,

            List<GrantView> revoked,

            @Doc("The grants that still give one of the privileges to the grantee or to a member of the role")
            List<GrantView> remaining,

            @Doc("The grantee's denies of them that still stand on the object")
            List<GrantView> denies) {}

    @Doc("For a dry run")
    public record Preview(
            List<AccessChange> changes,
            boolean truncated,

            @Doc("The first moment that was judged: now, or the grant's beginning")
            Instant at,

            @Doc("The grants that the change is about") int grantCount,

            @Doc("The end that a new grant would have. Sent in place of for, it makes the call safe to repeat")
            @Omitted
            @Nullable
            Instant expiresAt,

            @Doc(schema = "enum: [false]") boolean applied,
            @Doc(Texts.WARNINGS) @Omitted @Nullable List<String> warnings,
            @Doc(OVERRIDDEN) @Omitted @Nullable List<String> overridden) {}

    public record AccessChange(
            @JsonUnwrapped Place place,
            String principal,
            boolean group,
            List<String> gained,
            List<String> lost,

            @Doc("If it makes a difference only later, as when another grant ends") @Omitted @Nullable
            Instant from) {}

    public record IntendedCall(
            @Doc(schema = "enum: [POST, PUT, DELETE]") String method,
            @Doc(schema = "example: /api/floegate/v1/owner") String path,
            @Nullable ObjectNode body) {
        /** A URI in it may hold a password. */
        @Override
        public String toString() {
            return "IntendedCall";
        }
    }

    @Doc("What would differ")
    public record ChangeEffect(
            List<AccessChange> changes,

            @Doc("What tags, restrictions and clearances would let each read")
            List<ReaderChange> readers,

            List<TagShift> tags,

            @Doc("The live job tokens that would be stopped or resumed")
            List<JobTokenView> tokens,

            boolean truncated,

            @Doc("Whether something is left out, on which the caller lacks AUDIT_READ")
            boolean partial,

            @Doc(OVERRIDDEN) List<String> warnings) {}

    public record TagShift(String on, List<String> gained, List<String> lost) {}

    @Doc("The setting, in force on every node")
    public record Inheritance(@JsonUnwrapped Place place, boolean inherits) {}

    @Doc("The policy's answer, also when it is no")
    public record Explanation(
            @JsonUnwrapped Place place,
            String principal,
            @JsonUnwrapped VerdictView verdict,
            List<GrantView> grants) {}

    public record VerdictView(
            boolean allowed,
            @Omitted @Nullable Instant until,
            List<ReasonView> reasons,
            @Doc(Texts.OBLIGATIONS) @Omitted @Nullable List<String> obligations) {}

    public record ReasonView(
            @Nullable String privilege,
            @Doc(schema = "example: expired") String cause,
            String message) {}
}
