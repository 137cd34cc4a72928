package io.floegate.gateway.admin;

import static io.vertx.core.Future.succeededFuture;
import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;
import static io.vertx.core.http.HttpMethod.PUT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.admin.call.AdminCall;
import io.floegate.gateway.admin.call.AdminRoutes;
import io.floegate.gateway.admin.call.Directory;
import io.floegate.gateway.admin.call.PolarisJson;
import io.floegate.gateway.admin.catalogs.LeftoverCalls;
import io.floegate.gateway.admin.catalogs.ManifestCalls;
import io.floegate.gateway.admin.catalogs.SearchCalls;
import io.floegate.gateway.admin.catalogs.SyncCalls;
import io.floegate.gateway.admin.grants.DirectGrantCalls;
import io.floegate.gateway.admin.grants.ExplainCalls;
import io.floegate.gateway.admin.grants.RemainingAccess;
import io.floegate.gateway.admin.policy.PolicyCalls;
import io.floegate.gateway.admin.principals.IdentityCalls;
import io.floegate.gateway.admin.principals.LiveCredentials;
import io.floegate.gateway.admin.principals.SuspensionCalls;
import io.floegate.gateway.admin.promotion.PromotionCalls;
import io.floegate.gateway.admin.requests.DeletionCalls;
import io.floegate.gateway.admin.requests.RequestCalls;
import io.floegate.gateway.admin.tags.AssetLookup;
import io.floegate.gateway.admin.tags.LineageCalls;
import io.floegate.gateway.admin.tags.RestrictionCalls;
import io.floegate.gateway.admin.tags.TagCalls;
import io.floegate.gateway.config.GatewayConfig;
import io.floegate.gateway.enforce.Administration;
import io.floegate.gateway.enforce.Policies;
import io.floegate.gateway.http.Call;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.identity.Caller;
import io.floegate.gateway.identity.Service;
import io.floegate.gateway.storage.Stores;
import io.floegate.gateway.upstream.Upstream;
import io.floegate.gateway.upstream.Upstreams;
import io.vertx.core.Future;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.function.Predicate;

/** Floegate's own API for access, mounted at {@code /api/floegate/v1}. Its openapi.yaml describes it. */
public final class AccessApi implements Service {
    private final AdminRoutes routes;
    private final Upstreams upstreams;

    public AccessApi(
            Administration administration,
            Policies policies,
            Upstreams upstreams,
            Stores stores,
            LogSettings log,
            GatewayConfig config,
            Service catalogApi) {
        this.routes = new AdminRoutes(administration);
        this.upstreams = upstreams;
        var locator = new Locator(upstreams);
        var grants = new DirectGrantCalls(locator, new RemainingAccess(policies));
        routes.add(GET, "/grants", "listGrants", DirectGrantCalls::list);
        routes.add(POST, "/grants", "grant", grants::grant);
        routes.add(POST, "/revocations", "revoke", grants::revoke);
        routes.add(PUT, "/inheritance", "setInheritance", grants::setInheritance);
        routes.add(GET, "/explain", "explain", new ExplainCalls(locator)::explain);
        routes.add(GET, "/catalogs", "listVisibleCatalogs", this::listCatalogs);
        var manifests = new ManifestCalls(upstreams);
        routes.add(GET, "/manifest", "showManifest", manifests::show);
        routes.add(PUT, "/manifest", "acceptManifest", manifests::accept);
        var syncs = new SyncCalls(upstreams);
        routes.add(GET, "/syncs", "showSync", syncs::show);
        routes.add(POST, "/syncs", "syncCatalog", syncs::start);
        routes.add(GET, "/leftovers", "listLeftovers", LeftoverCalls::list);
        routes.add(POST, "/leftovers/releases", "releaseLeftovers", LeftoverCalls::release);
        var deletions = new DeletionCalls(upstreams, stores);
        routes.add(POST, "/deletions", "requestDeletion", deletions::request);
        var requests = new RequestCalls(locator, deletions);
        routes.add(GET, "/requests/{id}", "showRequest", RequestCalls::show);
        routes.add(GET, "/requests", "listRequests", RequestCalls::list);
        routes.add(POST, "/requests", "requestAccess", RequestCalls::request);
        routes.add(POST, "/requests/{id}/approval", "approveRequest", requests::approve);
        routes.add(POST, "/requests/{id}/rejection", "rejectRequest", RequestCalls::reject);
        var promotions = new PromotionCalls(catalogApi, upstreams);
        routes.add(POST, "/promotions", "planPromotion", promotions::plan);
        routes.add(POST, "/promotions/{id}/application", "applyPromotion", promotions::apply);
        routes.add(GET, "/definition", "showDefinition", promotions::definition);
        routes.add(GET, "/search", "search", new SearchCalls(upstreams)::search);
        var assets = new AssetLookup(locator);
        var tags = new TagCalls(assets);
        routes.add(GET, "/tags", "showTags", tags::show);
        routes.add(POST, "/tags", "addTag", tags::add);
        routes.add(POST, "/tags/removals", "removeTag", TagCalls::remove);
        routes.add(GET, "/restrictions", "listRestrictions", RestrictionCalls::list);
        routes.add(PUT, "/restrictions", "restrictTag", RestrictionCalls::restrict);
        routes.add(POST, "/clearances", "clearTag", RestrictionCalls::clear);
        routes.add(POST, "/clearances/removals", "endTagClearance", RestrictionCalls::withdraw);
        var lineage = new LineageCalls(assets);
        routes.add(GET, "/lineage", "showLineage", lineage::show);
        routes.add(POST, "/lineage", "addLineage", lineage::add);
        routes.add(PUT, "/lineage", "changeLineage", LineageCalls::change);
        routes.add(POST, "/lineage/removals", "removeLineage", LineageCalls::remove);
        routes.add(GET, "/tokens", "listTokens", SuspensionCalls::list);
        routes.add(POST, "/stops", "stop", new SuspensionCalls(new LiveCredentials(log))::stop);
        routes.add(POST, "/resumptions", "resume", SuspensionCalls::resume);
        var identities = new IdentityCalls(config.providers());
        routes.add(POST, "/links", "linkUser", identities::link);
        routes.add(POST, "/unlinks", "unlinkUser", identities::unlink);
        routes.add(GET, "/whoami", "whoAmI", IdentityCalls::whoAmI);
        var policy = new PolicyCalls(policies, log);
        routes.add(GET, "/policy", "listPolicies", policy::list);
        routes.add(PUT, "/policy", PolicyCalls.PUBLISH, policy::publish);
        routes.add(POST, "/policy/rollback", PolicyCalls.ROLL_BACK, policy::rollBack);
        routes.add(GET, "/policy/built-in", "showBuiltInPolicy", PolicyCalls::builtIn);
        Reply description = Reply.text(200, "application/yaml", description());
        routes.add(GET, "/openapi.yaml", "describeApi", call -> succeededFuture(description));
    }

    @Override
    public Future<Reply> serve(Call call, Caller caller) {
        return routes.serve(call, caller);
    }

    /** Those that this node serves and the caller can see. Their upstreams' addresses stay private. */
    private Future<Reply> listCatalogs(AdminCall call) {
        return call.read(authority -> {
            Directory.requireLogin(authority);
            Predicate<Target> sees = authority.inquiry().filter(call.action());
            return PolarisJson.list(
                    "catalogs",
                    upstreams.all().stream()
                            .map(Upstream::config)
                            .filter(catalog -> sees.test(Target.of(ObjectPath.ofCatalog(catalog.name()), Need.SEE)))
                            .map(catalog -> Json.object()
                                    .put("name", catalog.name())
                                    .put("environment", catalog.environment())
                                    .put("readOnly", catalog.readOnly())
                                    .put(
                                            "shadowUntil",
                                            Optional.ofNullable(catalog.shadow())
                                                    .filter(shadow -> shadow.onAt(authority.now()))
                                                    .map(shadow ->
                                                            shadow.until().toString())
                                                    .orElse(null))));
        });
    }

    private static String description() {
        try (InputStream in = requireNonNull(AccessApi.class.getResourceAsStream("openapi.yaml"))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
