package io.floegate.gateway.admin;

import static io.vertx.core.Future.succeededFuture;
import static io.vertx.core.http.HttpMethod.GET;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.chain.Keyring;
import io.floegate.eventlog.kafka.LogSettings;
import io.floegate.gateway.admin.browse.BriefLookUps;
import io.floegate.gateway.admin.browse.ChildrenCalls;
import io.floegate.gateway.admin.browse.ObjectCalls;
import io.floegate.gateway.admin.browse.OwnRightsCalls;
import io.floegate.gateway.admin.browse.SearchCalls;
import io.floegate.gateway.admin.call.AdminRoutes;
import io.floegate.gateway.admin.call.CallerCatalogClient;
import io.floegate.gateway.admin.catalogs.CatalogListCalls;
import io.floegate.gateway.admin.catalogs.LeftoverCalls;
import io.floegate.gateway.admin.catalogs.ManifestCalls;
import io.floegate.gateway.admin.catalogs.NamespaceCalls;
import io.floegate.gateway.admin.catalogs.SyncCalls;
import io.floegate.gateway.admin.grants.DirectGrantCalls;
import io.floegate.gateway.admin.grants.ExplainCalls;
import io.floegate.gateway.admin.grants.OwnerCalls;
import io.floegate.gateway.admin.grants.RemainingAccess;
import io.floegate.gateway.admin.policy.PolicyCalls;
import io.floegate.gateway.admin.principals.HoldingsCalls;
import io.floegate.gateway.admin.principals.IdentityCalls;
import io.floegate.gateway.admin.principals.LiveCredentials;
import io.floegate.gateway.admin.principals.SecretCalls;
import io.floegate.gateway.admin.principals.SignOutCalls;
import io.floegate.gateway.admin.principals.SuspensionCalls;
import io.floegate.gateway.admin.promotion.PromotionCalls;
import io.floegate.gateway.admin.requests.DeletionCalls;
import io.floegate.gateway.admin.requests.RequestCalls;
import io.floegate.gateway.admin.rules.FilterCalls;
import io.floegate.gateway.admin.rules.MaskCalls;
import io.floegate.gateway.admin.tags.AssetLookup;
import io.floegate.gateway.admin.tags.LineageCalls;
import io.floegate.gateway.admin.tags.LineageKeyCalls;
import io.floegate.gateway.admin.tags.RestrictionCalls;
import io.floegate.gateway.admin.tags.SuggestionCalls;
import io.floegate.gateway.admin.tags.TagCalls;
import io.floegate.gateway.admin.tags.UnmatchedCalls;
import io.floegate.gateway.api.BrowseEndpoints;
import io.floegate.gateway.api.CatalogEndpoints;
import io.floegate.gateway.api.Endpoint;
import io.floegate.gateway.api.GrantEndpoints;
import io.floegate.gateway.api.LineageEndpoints;
import io.floegate.gateway.api.OffboardingEndpoints;
import io.floegate.gateway.api.OwnerEndpoints;
import io.floegate.gateway.api.PolicyEndpoints;
import io.floegate.gateway.api.PrincipalEndpoints;
import io.floegate.gateway.api.ReportingEndpoints;
import io.floegate.gateway.api.RequestEndpoints;
import io.floegate.gateway.api.RuleEndpoints;
import io.floegate.gateway.api.TagEndpoints;
import io.floegate.gateway.config.GatewayConfig;
import io.floegate.gateway.enforce.Administration;
import io.floegate.gateway.enforce.Policies;
import io.floegate.gateway.http.Call;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.identity.Caller;
import io.floegate.gateway.identity.Service;
import io.floegate.gateway.storage.Stores;
import io.floegate.gateway.upstream.Upstreams;
import io.floegate.projections.history.HistoryIndex;
import io.floegate.projections.state.AccessState;
import io.vertx.core.Future;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Set;
import java.util.function.Supplier;

/** Floegate's own API for access, mounted at {@code /api/floegate/v1}. Its openapi.yaml describes it. */
public final class AccessApi implements Service {
    /** What spares a call a pass over the access topic. */
    @Internal
    public record Past(HistoryIndex history, Supplier<Keyring> keys) {
        private static Past inMemory(LogSettings log) {
            var history = new HistoryIndex(log, null, () -> AccessState.EMPTY, step -> Set.of());
            return new Past(history, () -> history.read().keys());
        }
    }

    private final AdminRoutes routes;

    /** It keeps the history of policies in memory. */
    public AccessApi(
            Administration administration,
            Policies policies,
            Upstreams upstreams,
            Stores stores,
            LogSettings log,
            GatewayConfig config,
            Service catalogApi) {
        this(administration, policies, upstreams, stores, log, config, catalogApi, Past.inMemory(log));
    }

    @Internal
    public AccessApi(
            Administration administration,
            Policies policies,
            Upstreams upstreams,
            Stores stores,
            LogSettings log,
            GatewayConfig config,
            Service catalogApi,
            Past past) {
        this.routes = new AdminRoutes(administration, Endpoint.BASE);

        var locator = new Locator(upstreams);
        var grants = new DirectGrantCalls(locator, new RemainingAccess(policies));
        routes.add(GrantEndpoints.LIST, DirectGrantCalls::list);
        routes.addReplying(GrantEndpoints.GRANT, grants::grant);
        routes.addReplying(GrantEndpoints.REVOKE, grants::revoke);
        routes.add(GrantEndpoints.SET_INHERITANCE, grants::setInheritance);
        routes.add(GrantEndpoints.EXPLAIN, new ExplainCalls(locator)::explain);
        var owners = new OwnerCalls(locator);
        routes.add(OwnerEndpoints.SHOW, owners::show);
        routes.add(OwnerEndpoints.SET, owners::set);
        routes.addReplying(
                OwnerEndpoints.CREATE_NAMESPACE,
                new NamespaceCalls(new CallerCatalogClient(catalogApi, upstreams))::create);

        routes.add(CatalogEndpoints.LIST, new CatalogListCalls(upstreams)::list);
        var manifests = new ManifestCalls(upstreams);
        routes.add(CatalogEndpoints.SHOW_MANIFEST, manifests::show);
        routes.add(CatalogEndpoints.ACCEPT_MANIFEST, manifests::accept);
        var syncs = new SyncCalls(upstreams);
        routes.add(CatalogEndpoints.SHOW_SYNC, syncs::show);
        routes.add(CatalogEndpoints.SYNC, syncs::start);
        routes.add(CatalogEndpoints.LIST_LEFTOVERS, LeftoverCalls::list);
        routes.add(CatalogEndpoints.RELEASE_LEFTOVERS, LeftoverCalls::release);
        var deletions = new DeletionCalls(upstreams, stores);
        routes.add(RequestEndpoints.REQUEST_DELETION, deletions::request);
        var requests = new RequestCalls(locator, deletions);
        routes.add(RequestEndpoints.SHOW, RequestCalls::show);
        routes.add(RequestEndpoints.LIST, RequestCalls::list);
        routes.addUnread(RequestEndpoints.REQUEST, RequestCalls::request);
        routes.add(RequestEndpoints.APPROVE, requests::approve);
        routes.add(RequestEndpoints.REJECT, RequestCalls::reject);
        var promotions = new PromotionCalls(catalogApi, upstreams);
        routes.addReplying(RequestEndpoints.PLAN_PROMOTION, promotions::plan);
        routes.addUnread(RequestEndpoints.APPLY_PROMOTION, promotions::apply);
        routes.addReplying(RequestEndpoints.SHOW_DEFINITION, promotions::definition);
        routes.addReplying(BrowseEndpoints.SHOW_RIGHTS, OwnRightsCalls::show);
        var lookUps = new BriefLookUps();
        routes.addReplying(BrowseEndpoints.SHOW_OBJECT, new ObjectCalls(locator, lookUps)::show);
        routes.addReplying(BrowseEndpoints.LIST_CHILDREN, new ChildrenCalls(upstreams, lookUps)::list);
        routes.addReplying(CatalogEndpoints.SEARCH, new SearchCalls(upstreams)::search);
        var assets = new AssetLookup(locator);
        var tags = new TagCalls(assets);
        routes.add(TagEndpoints.SHOW, tags::show);
        routes.add(TagEndpoints.ADD, tags::add);
        routes.add(TagEndpoints.REMOVE, TagCalls::remove);
        routes.add(TagEndpoints.LIST_RESTRICTIONS, RestrictionCalls::list);
        routes.addReplying(TagEndpoints.RESTRICT, RestrictionCalls::restrict);
        routes.add(TagEndpoints.CLEAR, RestrictionCalls::clear);
        routes.add(TagEndpoints.END_CLEARANCE, RestrictionCalls::withdraw);
        var masks = new MaskCalls(upstreams);
        routes.add(RuleEndpoints.LIST_MASKS, MaskCalls::list);
        routes.addReplying(RuleEndpoints.ADD_MASK, masks::add);
        routes.addReplying(RuleEndpoints.REMOVE_MASK, masks::remove);
        var filters = new FilterCalls(upstreams);
        routes.add(RuleEndpoints.LIST_FILTERS, FilterCalls::list);
        routes.addReplying(RuleEndpoints.ADD_FILTER, filters::add);
        routes.addReplying(RuleEndpoints.REMOVE_FILTER, filters::remove);

        var lineage = new LineageCalls(assets);
        routes.addReplying(LineageEndpoints.SHOW, lineage::show);
        routes.add(LineageEndpoints.ADD, lineage::add);
        routes.add(LineageEndpoints.CHANGE, LineageCalls::change);
        routes.add(LineageEndpoints.REMOVE, LineageCalls::remove);
        routes.add(ReportingEndpoints.LIST_KEYS, LineageKeyCalls::list);
        routes.addReplying(ReportingEndpoints.CREATE_KEY, LineageKeyCalls::create);
        routes.add(ReportingEndpoints.REVOKE_KEY, LineageKeyCalls::revoke);
        routes.add(ReportingEndpoints.LIST_UNMATCHED, UnmatchedCalls::list);
        routes.add(ReportingEndpoints.MAP, new UnmatchedCalls(assets)::map);
        routes.add(ReportingEndpoints.LIST_SUGGESTIONS, SuggestionCalls::list);
        routes.add(ReportingEndpoints.ACCEPT, SuggestionCalls::accept);
        routes.add(ReportingEndpoints.DISMISS, SuggestionCalls::dismiss);
        routes.add(PrincipalEndpoints.LIST_TOKENS, SuspensionCalls::list);
        var liveCredentials = new LiveCredentials(log, past.keys());
        var suspensions = new SuspensionCalls(liveCredentials);
        routes.add(PrincipalEndpoints.STOP, suspensions::stop);
        routes.add(PrincipalEndpoints.RESUME, SuspensionCalls::resume);
        routes.add(OffboardingEndpoints.DISABLE, suspensions::disable);
        routes.add(OffboardingEndpoints.ENABLE, SuspensionCalls::enable);
        routes.add(OffboardingEndpoints.SHOW_HOLDINGS, new HoldingsCalls(liveCredentials)::show);
        routes.add(OffboardingEndpoints.EXPIRE, SecretCalls::expire);
        var identities = new IdentityCalls(config.providers());
        routes.add(PrincipalEndpoints.LINK, identities::link);
        routes.add(PrincipalEndpoints.UNLINK, identities::unlink);
        routes.add(PrincipalEndpoints.WHO_AM_I, IdentityCalls::whoAmI);
        routes.addUnread(PrincipalEndpoints.SIGN_OUT, SignOutCalls::signOut);
        var policy = new PolicyCalls(policies, past.history());
        routes.add(PolicyEndpoints.LIST, policy::list);
        routes.add(PolicyEndpoints.PUBLISH, policy::publish);
        routes.add(PolicyEndpoints.ROLL_BACK, policy::rollBack);
        routes.add(PolicyEndpoints.SHOW_BUILT_IN, PolicyCalls::builtIn);
        Reply description = Reply.text(200, "application/yaml", description());
        routes.add(GET, "/openapi.yaml", "describeApi", call -> succeededFuture(description));
    }

    @Internal
    public AdminRoutes routes() {
        return routes;
    }

    @Override
    public Future<Reply> serve(Call call, Caller caller) {
        return routes.serve(call, caller);
    }

    private static String description() {
        try (InputStream in = requireNonNull(AccessApi.class.getResourceAsStream("openapi.yaml"))) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
