package io.floegate.gateway.api;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.floegate.eventlog.Internal;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tags, the restrictions on them, and who is cleared. */
@Internal
public final class TagEndpoints {

    public static final Endpoint<AssetQuery, TagList> SHOW = Endpoint.get(
            "/tags",
            "showTags",
            AssetQuery.class,
            TagList.class,
            "The tags of an object or outside dataset, and how each came");
    public static final Endpoint<TagChange, TagList> ADD =
            Endpoint.post("/tags", "addTag", TagChange.class, 201, TagList.class, "Set a tag");
    public static final Endpoint<TagChange, TagList> REMOVE = Endpoint.post(
            "/tags/removals", "removeTag", TagChange.class, 200, TagList.class, "Remove a tag that was set by hand");
    public static final Endpoint<Endpoint.None, RestrictionList> LIST_RESTRICTIONS = Endpoint.get(
            "/restrictions",
            "listRestrictions",
            Endpoint.None.class,
            RestrictionList.class,
            "The restricted tags, and the live clearances");
    public static final Endpoint<RestrictionChange, RestrictionReport> RESTRICT = Endpoint.put(
            "/restrictions",
            "restrictTag",
            RestrictionChange.class,
            RestrictionReport.class,
            "Close or open what carries a tag");
    public static final Endpoint<NewClearance, RestrictionList> CLEAR = Endpoint.post(
            "/clearances",
            "clearTag",
            NewClearance.class,
            201,
            RestrictionList.class,
            "Let somebody past the restrictions on a tag");
    public static final Endpoint<ClearanceRemoval, RestrictionList> END_CLEARANCE = Endpoint.post(
            "/clearances/removals",
            "endTagClearance",
            ClearanceRemoval.class,
            200,
            RestrictionList.class,
            "End the clearances for a tag and those under it");

    static final String ASSET = "An object, or the URI of an outside dataset";

    private TagEndpoints() {}

    public record AssetQuery(
            @Doc(ASSET) String on,

            @Doc(value = Texts.KIND, schema = Texts.KINDS) @Nullable
            String kind) {
        /** A URI in it may hold a password. */
        @Override
        public String toString() {
            return "AssetQuery";
        }
    }

    public record TagChange(
            @Doc(schema = "example: PII.EMAIL") String tag,
            @Doc(ASSET) String on,

            @Doc(value = Texts.KIND, schema = Texts.KINDS) @Nullable
            String kind,

            @Nullable String column) {
        /** A URI in it may hold a password. */
        @Override
        public String toString() {
            return "TagChange";
        }
    }

    public record RestrictionChange(
            String tag,
            @Doc(schema = "default: true") @Nullable Boolean restricted,
            boolean dryRun) {}

    public record NewClearance(
            String tag,
            @Doc(Texts.GRANTEE) String to,

            @Doc(schema = "example: 8h") @JsonProperty("for") @Nullable
            String length,

            @Doc(Texts.TIME) @Nullable String expiresAt,
            @Nullable String reason) {}

    public record ClearanceRemoval(
            String tag, @Doc(Texts.GRANTEE) String to) {}

    @Doc("Every tag that the object carries")
    public record TagList(String on, List<CarriedTag> tags) {}

    public record CarriedTag(
            String name,

            @Doc("Null if the tag is on all of it") @Nullable
            String column,

            boolean restricted,
            @Doc("Whether it was set here") boolean direct,
            @Doc("From where it was set to the object") List<String> via) {}

    @Doc("What is in force")
    public record RestrictionList(
            List<String> restricted,
            List<ClearanceView> clearances,
            @Doc(Texts.WARNINGS) @Omitted @Nullable List<String> warnings) {}

    public record ClearanceView(
            String tag,
            String to,
            @Nullable Instant expiresAt,
            @Nullable String reason) {}

    @Doc("For a restriction, who loses what. For lifting one, those remaining above and under it")
    public record RestrictionReport(
            String tag,
            boolean restricted,
            boolean applied,
            @JsonUnwrapped @Nullable RestrictionLosses effect,
            @Omitted @Nullable List<String> remaining) {}

    public record RestrictionLosses(
            List<AccessLoss> losses,
            boolean truncated,
            @Doc("How many tables and views carry the tag") int objects) {}

    public record AccessLoss(String principal, @Nullable String job, String on, List<String> privileges) {}
}
