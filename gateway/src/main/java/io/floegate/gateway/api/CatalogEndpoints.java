package io.floegate.gateway.api;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Manifest;
import io.floegate.gateway.api.GrantEndpoints.Place;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The catalogs that a node serves: their manifests, their inventory, and the files that tables have left. */
@Internal
public final class CatalogEndpoints {

    public static final Endpoint<Endpoint.None, CatalogList> LIST = Endpoint.get(
            "/catalogs",
            "listVisibleCatalogs",
            Endpoint.None.class,
            CatalogList.class,
            "The catalogs that this node serves and the caller can see");
    public static final Endpoint<Endpoint.None, CatalogChanges> RELOAD = Endpoint.post(
            "/reload",
            "reloadCatalogs",
            Endpoint.None.class,
            200,
            CatalogChanges.class,
            "Have this node read its configuration again, and adopt its catalogs");
    public static final Endpoint<CatalogName, ShownManifest> SHOW_MANIFEST = Endpoint.get(
            "/manifest",
            "showManifest",
            CatalogName.class,
            ShownManifest.class,
            "What a catalog's name stands for on this node, and whether the log has pinned that");
    public static final Endpoint<ManifestAcceptance, ManifestView> ACCEPT_MANIFEST = Endpoint.put(
            "/manifest",
            "acceptManifest",
            ManifestAcceptance.class,
            ManifestView.class,
            "Pin this node's manifest. For another upstream, that ends the grants on tables and views, unless sameTables is set");
    public static final Endpoint<CatalogName, SyncRun> SHOW_SYNC = Endpoint.get(
            "/syncs",
            "showSync",
            CatalogName.class,
            SyncRun.class,
            "How far this node's latest look at every table of a catalog has come, for a manager of the catalog");
    public static final Endpoint<CatalogName, SyncRun> SYNC = Endpoint.post(
            "/syncs",
            "syncCatalog",
            CatalogName.class,
            202,
            SyncRun.class,
            "Start such a look on this node, unless one is under way");
    public static final Endpoint<CatalogName, LeftoverList> LIST_LEFTOVERS = Endpoint.get(
            "/leftovers",
            "listLeftovers",
            CatalogName.class,
            LeftoverList.class,
            "Where tables whose access the caller manages have left files");
    public static final Endpoint<LeftoverRelease, LeftoverList> RELEASE_LEFTOVERS = Endpoint.post(
            "/leftovers/releases",
            "releaseLeftovers",
            LeftoverRelease.class,
            200,
            LeftoverList.class,
            "End the guard on the files that tables have left at one location");
    public static final Endpoint<SearchQuery, SearchResults> SEARCH = Endpoint.get(
            "/search",
            "search",
            SearchQuery.class,
            SearchResults.class,
            "The visible objects whose name, or a column or tag of which, holds the text");

    private CatalogEndpoints() {}

    public record CatalogName(String catalog) {}

    public record ManifestAcceptance(
            String catalog,
            @Doc("It must be given") @Nullable String uriHash,
            @Nullable String warehouse,
            @Nullable String environment,
            @Nullable String branch,
            boolean sameTables) {}

    public record LeftoverRelease(String catalog, String location) {}

    public record SearchQuery(
            String text,

            @Doc(schema = "type: integer, default: 100, maximum: 10000") @Nullable
            String limit,

            @Doc(
                    value =
                            "Also the tagged datasets outside the catalogs, with the kind outside. They take TAG_MANAGE on the service",
                    schema = "type: boolean")
            @Nullable
            String outside) {}

    @Doc("By name")
    public record CatalogList(List<CatalogView> catalogs) {}

    public record CatalogView(
            String name,
            @Nullable String environment,
            boolean readOnly,
            @Nullable Instant shadowUntil) {}

    @Doc("The names of the catalogs that were added, changed and removed")
    public record CatalogChanges(List<String> added, List<String> changed, List<String> removed) {}

    @Doc("The manifest")
    public record ManifestView(
            String name,
            String flavor,
            @JsonUnwrapped Manifest manifest,
            String credentialSubject,
            boolean accepted,
            List<String> logins,
            @Omitted @Nullable Manifest pinned) {}

    @Doc("The manifest, and the FileIO that the upstream names")
    public record ShownManifest(
            @JsonUnwrapped ManifestView view, @Nullable String fileIO) {}

    @Doc("The run as it now stands")
    public record SyncRun(
            String catalog,

            @Doc(schema = "enum: [idle, running, done, failed]")
            String state,

            @Nullable Instant startedAt,
            int namespaces,
            int objects,
            int unreadable,
            List<String> problems) {}

    @Doc("The locations, each with the table that left files there")
    public record LeftoverList(
            List<LeftoverView> leftovers, @Omitted @Nullable Boolean truncated) {}

    public record LeftoverView(String location, String table) {}

    @Doc("Exact names come first")
    public record SearchResults(
            List<SearchHit> results,
            boolean truncated,

            @Doc("Catalogs that were never listed to their end")
            List<String> incomplete,

            @Doc("True if the caller finds tables whose columns they may not see. Those columns were not searched")
            @Omitted
            @Nullable
            Boolean columnsHidden) {}

    public record SearchHit(@JsonUnwrapped Place place, List<String> columns, List<String> tags) {}
}
