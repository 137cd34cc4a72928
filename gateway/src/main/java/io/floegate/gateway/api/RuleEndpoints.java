package io.floegate.gateway.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.floegate.eventlog.Internal;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Column masks and row filters. */
@Internal
public final class RuleEndpoints {
    public static final Endpoint<RuleQuery, MaskList> LIST_MASKS = Endpoint.get(
            "/masks", "listMasks", RuleQuery.class, MaskList.class, "The masks that the caller manages or audits");
    public static final Endpoint<NewMask, MaskChange> ADD_MASK = Endpoint.post(
            "/masks",
            "addMask",
            NewMask.class,
            201,
            MaskChange.class,
            "Mask a column, or every column that carries a tag");
    public static final Endpoint<RuleRemoval, MaskChange> REMOVE_MASK =
            Endpoint.post("/masks/removals", "removeMask", RuleRemoval.class, 200, MaskChange.class, "Remove a mask");
    public static final Endpoint<RuleQuery, FilterList> LIST_FILTERS = Endpoint.get(
            "/filters",
            "listFilters",
            RuleQuery.class,
            FilterList.class,
            "The row filters that the caller manages or audits");
    public static final Endpoint<NewFilter, FilterChange> ADD_FILTER = Endpoint.post(
                    "/filters",
                    "addFilter",
                    NewFilter.class,
                    201,
                    FilterChange.class,
                    "Say which rows of a table some readers get")
            .described(
                    "Once a table has a filter, a reader gets the rows that any of theirs lets through, and none if none names them.");
    public static final Endpoint<RuleRemoval, FilterChange> REMOVE_FILTER = Endpoint.post(
            "/filters/removals", "removeFilter", RuleRemoval.class, 200, FilterChange.class, "Remove a row filter");

    private static final String ACTIONS =
            "enum: [replace-with-null, mask-to-fixed-value, sha-256-query-local, mask-alphanum, truncate-to-year, truncate-to-month, sha-256-global, show-last-4, show-first-4]";
    private static final String GRANTEES = "Each a principal role, principal:NAME or group:NAME";

    private RuleEndpoints() {}

    public record RuleQuery(
            @Doc("Only those that hold for this table") @Nullable
            String on) {}

    @Doc("Give either on and column, or tag")
    public record NewMask(
            @Doc("A table") @Nullable String on,
            @Nullable String column,
            @Nullable String tag,
            @Doc(schema = ACTIONS) String with,
            @Doc(GRANTEES) @Nullable List<String> except,

            @Doc(schema = "example: 8h") @JsonProperty("for") @Nullable
            String length,

            @Doc(Texts.TIME) @Nullable String expiresAt,
            @Nullable String reason,
            boolean dryRun) {}

    @Doc("Give either where or allRows")
    public record NewFilter(
            @Doc("A table") String on,
            @Doc("A condition in SQL") @Nullable String where,
            boolean allRows,
            @Doc(GRANTEES) List<String> to,

            @Doc(schema = "example: 8h") @JsonProperty("for") @Nullable
            String length,

            @Doc(Texts.TIME) @Nullable String expiresAt,
            @Nullable String reason,
            boolean dryRun) {}

    public record RuleRemoval(String id, boolean dryRun) {}

    @Doc("Those that have not ended")
    public record MaskList(List<MaskView> masks) {}

    @Doc("Those that have not ended")
    public record FilterList(List<FilterView> filters) {}

    public record MaskView(
            @Nullable String on,
            @Nullable String column,
            @Nullable String tag,
            @Doc(schema = ACTIONS) String with,
            List<String> except,
            @Nullable Instant expiresAt,
            @Nullable String reason,
            String id) {}

    public record FilterView(
            String on,
            @Doc("Null for all rows") @Nullable String where,
            List<String> to,
            @Nullable Instant expiresAt,
            @Nullable String reason,
            String id) {}

    @Doc("The mask, and whose reading it changes")
    public record MaskChange(
            @JsonUnwrapped MaskView mask, @JsonUnwrapped RuleEffect effect) {}

    @Doc("The filter, and whose reading it changes")
    public record FilterChange(
            @JsonUnwrapped FilterView filter, @JsonUnwrapped RuleEffect effect) {}

    public record RuleEffect(
            boolean applied,
            List<ReaderChange> readers,
            boolean truncated,
            @Doc(Texts.WARNINGS) @Omitted @Nullable List<String> warnings) {}

    public record ReaderChange(
            String principal,
            @Nullable String job,
            String on,
            @Doc("What they could read") String before,
            String after,

            @Doc("Whether they could commit, and no longer can")
            boolean losesCommits,

            @Doc("If it makes a difference only later, when another rule or a clearance ends") @Omitted @Nullable
            Instant from) {}
}
