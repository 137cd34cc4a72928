package io.floegate.gateway.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.floegate.eventlog.Internal;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The keys with which jobs report lineage, the datasets that matched no table, and the copies that nobody reported. */
@Internal
public final class ReportingEndpoints {
    public static final Endpoint<Endpoint.None, LineageKeyList> LIST_KEYS = Endpoint.get(
            "/lineage/keys",
            "listLineageKeys",
            Endpoint.None.class,
            LineageKeyList.class,
            "The lineage keys, without their secrets");
    public static final Endpoint<NewLineageKey, IssuedLineageKey> CREATE_KEY = Endpoint.post(
            "/lineage/keys",
            "createLineageKey",
            NewLineageKey.class,
            201,
            IssuedLineageKey.class,
            "Give a principal a long-lived key that can only report lineage");
    public static final Endpoint<ById, LineageKeyView> REVOKE_KEY = Endpoint.post(
            "/lineage/keys/revocations",
            "revokeLineageKey",
            ById.class,
            200,
            LineageKeyView.class,
            "End a lineage key, on every node");
    public static final Endpoint<Endpoint.None, UnmatchedList> LIST_UNMATCHED = Endpoint.get(
            "/lineage/unmatched",
            "listUnmatchedLineage",
            Endpoint.None.class,
            UnmatchedList.class,
            "The reported datasets that match no table, and the mappings");
    public static final Endpoint<DatasetMapping, MappedDataset> MAP = Endpoint.put(
            "/lineage/mappings",
            "mapLineageDataset",
            DatasetMapping.class,
            MappedDataset.class,
            "Say which table a dataset is, or that it is none");
    public static final Endpoint<Endpoint.None, SuggestionList> LIST_SUGGESTIONS = Endpoint.get(
            "/lineage/suggestions",
            "listLineageSuggestions",
            Endpoint.None.class,
            SuggestionList.class,
            "The open suggestions about tables whose tags the caller manages");
    public static final Endpoint<ById, SuggestionView> ACCEPT = Endpoint.post(
            "/lineage/suggestions/acceptances",
            "acceptLineageSuggestion",
            ById.class,
            200,
            SuggestionView.class,
            "Add a suggested edge");
    public static final Endpoint<ById, SuggestionView> DISMISS = Endpoint.post(
            "/lineage/suggestions/dismissals",
            "dismissLineageSuggestion",
            ById.class,
            200,
            SuggestionView.class,
            "Dismiss a suggested edge for good");

    private ReportingEndpoints() {}

    public record ById(String id) {}

    public record NewLineageKey(
            String principal,

            @Doc(value = "Default: until it is revoked", schema = "example: 365d") @JsonProperty("for") @Nullable
            String length,

            @Nullable String note) {}

    public record LineageKeyView(
            String id,
            String principal,
            Instant createdAt,
            @Nullable Instant expiresAt,
            @Nullable String note) {}

    @Doc("The key, which is shown only here")
    public record IssuedLineageKey(@JsonUnwrapped LineageKeyView about, String key) {
        @Override
        public String toString() {
            return about.toString();
        }
    }

    @Doc("All for whoever may list principals, and for others their own")
    public record LineageKeyList(List<LineageKeyView> keys) {}

    public record DatasetMapping(
            @Doc("Its URI, as it is listed") String dataset,

            @Doc("A table or view. Leave it out if the dataset is none") @Nullable
            String to) {
        /** A URI in it may hold a password. */
        @Override
        public String toString() {
            return "DatasetMapping";
        }
    }

    public record MappingView(
            String dataset,
            @Doc("Null if it is no table") @Nullable String to) {}

    @Doc("The mapping, and how many edges it has added or widened")
    public record MappedDataset(@JsonUnwrapped MappingView mapping, int edges) {}

    @Doc("Those that were reported last come last")
    public record UnmatchedList(List<UnmatchedView> datasets, List<MappingView> mappings) {}

    public record UnmatchedView(
            String dataset,
            String reporter,
            String job,
            Instant reportedAt,

            @Doc("Whether its job was still running, and may yet create the table")
            boolean awaited,

            @Doc("What was written to it") List<String> sources,
            @Doc("Where it was copied to") List<String> targets,
            @Doc("The tags of its sources") List<String> tags) {}

    @Doc("The oldest come first")
    public record SuggestionList(List<SuggestionView> suggestions) {}

    @Doc("A job could read the source's files, and then committed to the target")
    public record SuggestionView(
            String id,
            String source,
            String target,
            @Doc("Those of the source") List<String> tags,
            String principal,
            @Nullable String actor,
            @Nullable String job,
            Instant accessedAt,
            @Doc("For 'floegate explain'") String accessDecision,
            Instant committedAt,
            String commitDecision,

            @Doc("Whether the caller manages the tags of the target")
            boolean mayAccept,

            @Doc("Whether they manage those of both ends") boolean mayDismiss) {}
}
