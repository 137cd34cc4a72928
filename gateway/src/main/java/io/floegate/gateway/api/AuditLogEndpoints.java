package io.floegate.gateway.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.Internal;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The audit log and its alerts, and the passes that replay and verify it. The route of its archive has no JSON, and so no endpoint. */
@Internal
public final class AuditLogEndpoints {

    private static final String PROGRESS = "Answer in JSON lines: some with percent, then one with result or error";

    public static final Endpoint<LogQuery, LogPage> READ = Endpoint.get(
            "/audit/log",
            "readAuditLog",
            LogQuery.class,
            LogPage.class,
            "The newest entries that match and that the caller may audit, oldest first");
    public static final Endpoint<CountQuery, LogCounts> COUNT = Endpoint.get(
            "/audit/counts",
            "countAuditLog",
            CountQuery.class,
            LogCounts.class,
            "The entries that /audit/log would give, counted in up to 100 equal steps of time");
    public static final Endpoint<ReplayOrder, ReplayReport> REPLAY = Endpoint.post(
            "/audit/replay",
            "replay",
            ReplayOrder.class,
            200,
            ReplayReport.class,
            "Decide recorded requests again, as they were or under a change");
    public static final Endpoint<VerifyOrder, ObjectNode> VERIFY = Endpoint.post(
                    "/audit/verify",
                    "verifyLog",
                    VerifyOrder.class,
                    200,
                    ObjectNode.class,
                    "Check every seal and chain")
            .described("The reply has intact, records, flaws, and a checkpoint if it is intact");
    public static final Endpoint<AlertQuery, AlertList> LIST_ALERTS = Endpoint.get(
            "/alerts",
            "listAlerts",
            AlertQuery.class,
            AlertList.class,
            "The newest alerts about what the caller may audit, oldest first");

    private AuditLogEndpoints() {}

    public record LogQuery(
            @Nullable String principal,
            @Doc("Also matches what is under it") @Nullable String object,

            @Doc("An objectId of /audit/access. Leaves out the other tables and views that had the name") @Nullable
            String objectId,

            @Doc(schema = "example: commit") @Nullable String kind,
            @Doc(schema = "example: denied") @Nullable String outcome,
            @Nullable String job,

            @Doc("What carried it then or carries it now") @Nullable
            String tag,

            @Doc(value = "Leaves out allowed lists and administrative reads", schema = "type: boolean") @Nullable
            String quiet,

            @Doc(Texts.AGE) @Nullable String since,
            @Doc(Texts.AGE) @Nullable String until,

            @Doc(schema = "type: integer, default: 1000, maximum: 10000") @Nullable
            String limit,

            @Doc(schema = "enum: [newest, oldest], default: newest") @Nullable
            String from,

            @Doc("The next of an earlier reply") @Nullable String page,
            @Doc("The follow of an earlier reply") @Nullable String follow) {}

    public record CountQuery(
            @Nullable String principal,
            @Nullable String object,
            @Nullable String kind,
            @Nullable String outcome,
            @Nullable String job,
            @Nullable String tag,
            @Doc(schema = "type: boolean") @Nullable String quiet,
            @Nullable String since,
            @Nullable String until) {
        public LogQuery entries() {
            return new LogQuery(
                    principal, object, null, kind, outcome, job, tag, quiet, since, until, null, null, null, null);
        }
    }

    public record ReplayOrder(
            @Nullable String since,
            @Nullable String until,

            @Doc(value = "A built bundle", schema = "format: byte") @Nullable
            String policy,

            @Doc("An access file") @Nullable String access,
            @Nullable String accessName,
            boolean prune,
            @Doc(PROGRESS) boolean progress) {
        /** A URI in the access file may hold a password. */
        @Override
        public String toString() {
            return "ReplayOrder";
        }
    }

    public record VerifyOrder(
            @Doc("From an earlier reply") @Nullable JsonNode checkpoint,
            @Doc(PROGRESS) boolean progress) {}

    public record AlertQuery(
            @Doc(Texts.AGE) @Nullable String since,
            @Nullable String limit) {}

    @Doc("Each kind of entry adds fields of its own")
    public record LogPage(
            @Doc("The moment that it was taken for, to pass with next or follow") @Omitted @Nullable
            Instant since,

            @Omitted @Nullable Instant until,
            @Doc(schema = Texts.LOG_ENTRIES) List<JsonNode> events,
            boolean truncated,
            String follow,
            @JsonUnwrapped @Nullable LogPaging paging) {}

    /** Not in the reply to a follow. */
    public record LogPaging(
            @Nullable String next,
            @JsonProperty("skipped-records") long skippedRecords,
            @JsonProperty("chain-breaks") long chainBreaks) {}

    @Doc("If there was too much to count, truncated is true and since is later than was asked")
    public record LogCounts(
            @JsonProperty("step-seconds") long stepSeconds, boolean truncated, Instant since, List<CountStep> steps) {}

    public record CountStep(
            Instant time,
            @Doc("Every outcome but denied") long allowed,
            long denied,

            @Doc("Those of allowed that met a conflict, were rejected or were not forwarded")
            long failed,

            @Doc("Those of allowed whose outcome is unknown")
            long unknown,

            @Doc("Those of allowed that were made outside the gateway")
            long outside) {}

    @Doc("The number of decisions, and the differences by principal and object")
    public record ReplayReport(
            long decisions,
            @JsonUnwrapped DifferenceList found,
            @JsonProperty("skipped-records") long skippedRecords,
            @JsonProperty("chain-breaks") long chainBreaks,
            List<String> unknown) {}

    public record DifferenceList(
            List<DifferenceGroup> differences,
            @JsonProperty("different-decisions") long differentDecisions,
            boolean truncated) {}

    public record DifferenceGroup(
            String principal,
            String object,
            String was,
            String now,
            long count,
            Instant first,
            Instant last,
            String decision,
            String reason,
            List<String> operations) {}

    @Doc("Oldest first")
    public record AlertList(boolean truncated, List<AlertView> alerts) {}

    public record AlertView(
            String id,
            Instant time,
            String kind,
            @Nullable String principal,
            @Nullable String object,
            String message,
            @Nullable String decision,
            @Omitted @Nullable String catalog,

            @Doc("How many requests of its minute it stands for") @Omitted @Nullable
            Long count,

            @Doc("The query of /audit/log that gives its events")
            String events) {}
}
