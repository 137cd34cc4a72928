package io.floegate.gateway.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.Internal;
import io.floegate.gateway.api.GrantEndpoints.GrantView;
import io.floegate.gateway.api.GrantEndpoints.Place;
import io.floegate.gateway.api.GrantEndpoints.VerdictView;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Who had which access at a moment, and why a request was decided as it was. */
@Internal
public final class AuditEndpoints {

    private static final String UNKNOWN = "What the log cannot tell";

    public static final Endpoint<Endpoint.None, DecisionView> EXPLAIN_DECISION = Endpoint.get(
            "/decisions/{id}",
            "explainDecision",
            Endpoint.None.class,
            DecisionView.class,
            "A recorded decision, for a caller with AUDIT_READ on all of its objects");
    public static final Endpoint<AccessQuery, AccessReport> SHOW_ACCESS = Endpoint.get(
            "/audit/access",
            "showAccess",
            AccessQuery.class,
            AccessReport.class,
            "Everybody's access to one object at a moment");
    public static final Endpoint<WhoCanQuery, RightHolders> WHO_CAN = Endpoint.get(
            "/audit/who-can",
            "whoCan",
            WhoCanQuery.class,
            RightHolders.class,
            "Who held a privilege or a preset on an object at a moment");
    public static final Endpoint<HoldingsQuery, Holdings> WHAT_CAN = Endpoint.get(
            "/audit/can", "whatCan", HoldingsQuery.class, Holdings.class, "What a principal or group held at a moment");
    public static final Endpoint<DiffQuery, AccessDiff> DIFF = Endpoint.get(
            "/audit/diff",
            "diffAccess",
            DiffQuery.class,
            AccessDiff.class,
            "Who gained and lost what between two moments");
    public static final Endpoint<ReviewQuery, Review> REVIEW = Endpoint.get(
            "/audit/review",
            "reviewAccess",
            ReviewQuery.class,
            Review.class,
            "Unused grants, idle principals, and the least grants for the traffic seen");

    private AuditEndpoints() {}

    public record AccessQuery(
            String on,
            @Nullable String kind,
            @Doc(Texts.AGE) @Nullable String at) {}

    public record WhoCanQuery(
            String privilege,
            String on,
            @Nullable String kind,
            @Nullable String ref,
            @Doc(Texts.AGE) @Nullable String at) {}

    public record HoldingsQuery(
            @Doc("A principal, group:NAME or role:NAME") String principal,
            @Doc(Texts.AGE) @Nullable String at) {}

    public record DiffQuery(
            @Doc(Texts.AGE) String from,
            @Doc(Texts.AGE) @Nullable String to) {}

    public record ReviewQuery(@Nullable String days) {}

    public record LogMoment(Instant at, long revision) {}

    public record GrantOrigin(@Nullable String grantedBy, Instant grantedAt) {}

    public record AssignmentOrigin(@Nullable String assignedBy, Instant assignedAt) {}

    public record RoleLink(
            String holder,
            String role,
            @JsonUnwrapped @Nullable AssignmentOrigin origin) {}

    @Doc("A grant, with the chain of roles through which somebody held it")
    public record HeldGrant(
            @Omitted @Nullable String principal,
            @JsonUnwrapped GrantView grant,
            @JsonUnwrapped @Nullable GrantOrigin origin,
            List<RoleLink> assignments,
            String chain,
            @Omitted @Nullable Boolean effective,

            @Doc("What made an allow useless") @Omitted @Nullable
            String hindrance,

            @Omitted @Nullable String ended,
            @Doc(Texts.OBLIGATIONS) @Omitted @Nullable List<String> obligations) {
        public HeldGrant judged(boolean allowed, @Nullable String why) {
            return new HeldGrant(principal, grant, origin, assignments, chain, allowed, why, ended, obligations);
        }

        public HeldGrant heldBy(String holder, @Nullable String howItEnded) {
            return new HeldGrant(
                    holder, grant, origin, assignments, chain, effective, hindrance, howItEnded, obligations);
        }

        public HeldGrant boundBy(@Nullable List<String> owed) {
            return new HeldGrant(principal, grant, origin, assignments, chain, effective, hindrance, ended, owed);
        }
    }

    @Doc("The decision as it was recorded")
    public record DecisionView(
            String id,
            Instant time,
            String principal,
            @Nullable String actor,
            @Nullable String job,
            String operation,
            long revision,
            String policy,
            List<Place> objects,
            @JsonUnwrapped VerdictView verdict,

            @Doc(
                    value = "Of an attempt to change something that was allowed",
                    schema = "enum: [committed, conflict, rejected, not-forwarded, unknown]")
            @Omitted
            @Nullable
            String outcome,

            @Doc("The upstream's answer to it") @Omitted @Nullable
            Integer status,

            @Doc("Every grant involved") List<String> grantIds,
            @Doc("Those that stood at that revision") List<HeldGrant> grants) {}

    @Doc("The holders, and the grants here and above")
    public record AccessReport(
            @JsonUnwrapped LogMoment moment,
            @JsonUnwrapped Place place,

            @Doc("Of a table or view; absent if the gateway knew none of that name then") @Omitted @Nullable
            String objectId,

            @Doc("Of a namespace that was created through the gateway") @Omitted @Nullable
            Instant createdAt,

            @Doc("True for a namespace of which the gateway knew nothing then") @Omitted @Nullable
            Boolean unseen,

            boolean inherits,
            @Nullable Instant shadowUntil,
            boolean truncated,
            List<AccessHolder> holders,
            List<ObjectGrant> grants,
            List<String> grantable,
            List<ObjectTag> tags,
            @Doc(UNKNOWN) List<String> unknown) {}

    public record AccessHolder(
            String name,
            boolean group,

            @Doc("Privileges, by the cause that keeps them from use")
            Map<String, List<String>> hindered,

            List<GrantChain> via,
            @JsonUnwrapped HeldPrivileges held,
            @Doc(Texts.OBLIGATIONS) @Omitted @Nullable List<String> obligations) {}

    public record HeldPrivileges(List<String> privileges, List<String> presets) {}

    @Doc("A grant's id and its chain of roles")
    public record GrantChain(String grant, List<String> chain) {}

    public record ObjectGrant(
            @JsonUnwrapped GrantView grant,
            @JsonUnwrapped @Nullable GrantOrigin origin,
            boolean direct,
            @Nullable String preset) {}

    public record ObjectTag(String name, boolean restricted) {}

    @Doc("The principals and groups that held it")
    public record RightHolders(
            @JsonUnwrapped LogMoment moment,
            @JsonUnwrapped Place place,
            List<RightHolder> principals,
            List<RightHolder> groups,
            @Doc(UNKNOWN) List<String> unknown) {}

    public record RightHolder(
            String name,
            @Nullable Instant until,
            List<HeldGrant> via,

            @Doc("Who could impersonate a principal") @Omitted @Nullable
            List<String> actors,

            @Doc(Texts.OBLIGATIONS) @Omitted @Nullable List<String> obligations) {}

    @Doc("The grants, each with its chain")
    public record Holdings(
            @JsonUnwrapped LogMoment moment,
            String principal,
            boolean truncated,
            List<HeldGrant> grants,

            @Doc("Those that begin later") @Omitted @Nullable
            List<HeldGrant> later,

            @Doc(UNKNOWN) List<String> unknown) {}

    @Doc("What was gained and lost, and the other changes that bear on access")
    public record AccessDiff(
            boolean truncated,
            LogMoment from,
            LogMoment to,
            List<HeldGrant> gained,
            List<HeldGrant> lost,
            @Doc(schema = Texts.LOG_ENTRIES) List<JsonNode> other,
            @Doc(UNKNOWN) List<String> unknown) {}

    @Doc("What nobody seems to need")
    public record Review(
            Instant since,
            List<UnusedGrant> unusedGrants,
            List<IdlePrincipal> idlePrincipals,
            @Doc("An access file, as YAML") String proposal,
            @Doc(UNKNOWN) List<String> unknown) {}

    public record UnusedGrant(
            @JsonUnwrapped GrantView grant, @Nullable Instant lastUsed) {}

    public record IdlePrincipal(String name, @Nullable Instant lastSeen) {}
}
