package io.floegate.gateway.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.floegate.eventlog.Internal;
import io.floegate.gateway.api.AuditEndpoints.HeldPrivileges;
import io.floegate.gateway.api.GrantEndpoints.Place;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the caller can see and do. These routes leave out what is hidden, so that looking around causes no denial. */
@Internal
public final class BrowseEndpoints {
    private static final String POWERS =
            "Of audit, grant (manage grants), guard (also denies, masks and filters) and tag";

    public static final Endpoint<Endpoint.None, OwnRights> SHOW_RIGHTS = Endpoint.get(
            "/rights",
            "showOwnRights",
            Endpoint.None.class,
            OwnRights.class,
            "The caller's own grants and denies, on what the caller can see");
    public static final Endpoint<SummaryQuery, ObjectSummary> SHOW_OBJECT = Endpoint.get(
                    "/object",
                    "showObject",
                    SummaryQuery.class,
                    ObjectSummary.class,
                    "What a name is, and what the caller or another principal gets of it")
            .described("An object that is hidden from the caller gets the same reply as one that does not exist.");
    public static final Endpoint<ChildrenQuery, Children> LIST_CHILDREN = Endpoint.get(
            "/children",
            "listChildren",
            ChildrenQuery.class,
            Children.class,
            "What a catalog or namespace holds, as far as the caller may list, audit or manage it");

    private BrowseEndpoints() {}

    public record SummaryQuery(
            @Doc(Texts.NAME) String on,

            @Doc(value = Texts.KIND, schema = Texts.KINDS) @Nullable
            String kind,

            @Doc("A principal, group:NAME or role:NAME. It needs AUDIT_READ") @Nullable
            String as) {}

    public record ChildrenQuery(
            @Doc("A catalog or a namespace") String on,

            @Doc(schema = "type: integer, default: 1000, maximum: 100000") @Nullable
            String limit) {}

    @Doc("Grants that have expired are left out")
    public record OwnRights(
            String principal,
            Instant now,
            @Doc(POWERS) List<String> mayOnService,
            @Doc(POWERS) List<String> maySomewhere,
            List<OwnGrant> grants,
            boolean truncated) {}

    public record OwnGrant(
            @JsonUnwrapped Place place,
            @Doc(schema = "enum: [allow, deny]") String effect,
            @JsonUnwrapped HeldPrivileges held,
            @Omitted @Nullable Instant notBefore,
            @Omitted @Nullable Instant expiresAt,
            @Omitted @Nullable List<String> refs,

            @Doc("The group and the role that lead to it; empty for a direct grant")
            List<String> through,

            @Doc("Those of an allow's privileges that the caller is refused all the same")
            List<String> refused) {}

    @Doc("If nothing was found, may is about the namespace or catalog above")
    public record ObjectSummary(
            @JsonUnwrapped Place place,
            boolean found,
            @Doc("Of other objects with the same name") List<String> otherKinds,

            @Doc("Why the upstream could not be asked. The reply then has what was last seen") @Omitted @Nullable
            String problem,

            @Doc(POWERS) List<String> may,

            @Doc("The same for the catalog and the namespaces above it, by their names")
            Map<String, List<String>> mayAbove,

            @Omitted @Nullable ObjectRights rights,

            @Doc("Absent for whoever may neither load nor tag it") @Omitted @Nullable
            List<ColumnView> columns,

            @Doc("Whether it has more columns than are kept on record")
            boolean moreColumns) {}

    public record ObjectRights(
            @JsonUnwrapped HeldPrivileges held,

            @Doc("Why a load of the table or view would be refused")
            List<String> refusals,

            @Doc(Texts.OBLIGATIONS) @Omitted @Nullable List<String> obligations) {}

    public record ColumnView(
            String name,
            @Omitted @Nullable String type,

            @Doc("The masks that the caller, or the principal that was asked about, gets")
            List<String> masked) {}

    @Doc("Namespaces come first, and each kind is by name")
    public record Children(
            List<Child> children,
            @Doc("How many are left out beyond the limit") int more,

            @Doc("Why the upstream could not be asked. The reply then has what was last seen") @Omitted @Nullable
            String problem) {}

    public record Child(String name, String kind) {}
}
