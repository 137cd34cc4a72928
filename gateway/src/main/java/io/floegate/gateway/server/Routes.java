package io.floegate.gateway.server;

import static io.vertx.core.http.HttpMethod.GET;
import static io.vertx.core.http.HttpMethod.POST;

import io.floegate.gateway.admin.AccessApi;
import io.floegate.gateway.admin.AccessFileApi;
import io.floegate.gateway.admin.CopiesApi;
import io.floegate.gateway.admin.Locator;
import io.floegate.gateway.admin.ManagementApi;
import io.floegate.gateway.admin.RealmKeyApi;
import io.floegate.gateway.admin.polaris.SecretTerms;
import io.floegate.gateway.admin.preview.PreviewApi;
import io.floegate.gateway.admin.reviews.ReviewApi;
import io.floegate.gateway.audit.AuditApi;
import io.floegate.gateway.audit.AuditTableApi;
import io.floegate.gateway.audit.index.IndexApi;
import io.floegate.gateway.config.GatewayConfig;
import io.floegate.gateway.console.Pages;
import io.floegate.gateway.console.SignIn;
import io.floegate.gateway.copies.AuditTableStatus;
import io.floegate.gateway.copies.JobKeys;
import io.floegate.gateway.copies.WorkerApi;
import io.floegate.gateway.copies.WorkerProcess;
import io.floegate.gateway.doctor.DoctorApi;
import io.floegate.gateway.doctor.IndexCheck;
import io.floegate.gateway.enforce.Administration;
import io.floegate.gateway.enforce.Enforcer;
import io.floegate.gateway.http.Limits;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Tracing;
import io.floegate.gateway.identity.Authenticator;
import io.floegate.gateway.lineage.LineageApi;
import io.floegate.gateway.login.FirstLogins;
import io.floegate.gateway.login.Holders;
import io.floegate.gateway.login.JobTokens;
import io.floegate.gateway.login.Providers;
import io.floegate.gateway.login.TokenEndpoint;
import io.floegate.gateway.proxy.CatalogApi;
import io.floegate.gateway.proxy.CatalogRoutes;
import io.floegate.gateway.proxy.VirtualCatalogs;
import io.floegate.gateway.trino.TrinoApi;
import io.floegate.gateway.upstream.Upstreams;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Builds the services of one event loop, and says where each is served. */
final class Routes {
    private Routes() {}

    static RequestDispatcher of(Vertx vertx, Node node, Upstreams upstreams, Health health, Reloads reloads) {
        GatewayConfig config = node.config();
        Enforcer enforcer = node.enforcer();
        Administration administration = node.administration();
        var providers = new Providers(vertx, config.providers().values(), enforcer, administration, node.clock());
        var authenticator = new Authenticator(
                node.tokens(),
                providers::authenticate,
                () -> node.log().replica().current() != null ? Future.succeededFuture() : enforcer.caughtUpForReading(),
                node.clock(),
                node.rates());
        var holders = new Holders(
                authenticator,
                node.tokens(),
                node.secrets(),
                new FirstLogins(vertx, upstreams, administration),
                enforcer,
                node.recorder(),
                node.rates(),
                config.providers().keySet());
        var tokenEndpoint = new TokenEndpoint(
                enforcer,
                holders,
                new JobTokens(administration, upstreams),
                node.tokens(),
                node.rates(),
                config.tokens(),
                node.clock());
        var realCatalogs = new CatalogApi(
                upstreams,
                node.stores(),
                enforcer,
                node.recorder(),
                node.opaqueTokens(),
                node.publicUrl(),
                node.log().keyedAttempts(),
                node.copies());
        var catalogApi = new VirtualCatalogs(reloads::mounts, realCatalogs, upstreams, enforcer, node.recorder());
        var locator = new Locator(upstreams);
        var index = new IndexApi(
                vertx,
                node.trail().index(),
                node.indexMessages(),
                () -> reloads.inForce().keySet(),
                node.clock());
        var management = new ManagementApi(
                administration,
                locator,
                new SecretTerms(
                        config.tokens().secretLifetime(), config.tokens().secretOverlap()));
        var reviews = new ReviewApi(
                administration, locator, new ReviewApi.Past(node.audit()::lastUses, node.audit()::stateAt));
        var access = new AccessApi(
                administration,
                node.policies(),
                upstreams,
                node.stores(),
                node.log().settings(),
                config,
                realCatalogs,
                new AccessApi.Past(node.log().history(), node.log().replica()::keys));
        var signIn = new SignIn(vertx, config.providers().values(), node.publicUrl());
        return new RequestDispatcher(
                        authenticator,
                        new Throttle(vertx, node.rates(), config.limits(), node.meters()),
                        node.meters(),
                        node.room(),
                        node.tracing())
                .behind(config.listen().proxies())
                .judgingTokensBy(caller -> caller.standsIn(enforcer.lastKnown()))
                .open(GET, "/healthz", call -> health.alive())
                .open(GET, "/readyz", call -> health.ready())
                .open(GET, "/metrics", call -> {
                    node.copies().updateMetrics();
                    return health.metrics();
                })
                .open(GET, "/.well-known/jwks.json", call -> node.issuer().keys())
                .open(
                        GET,
                        "/.well-known/openid-configuration",
                        call -> node.issuer().discovery())
                .open(
                        GET,
                        "/.well-known/checkpoint-keys.json",
                        call -> node.audit().checkpointKeys())
                .open(GET, "/api/floegate/v1/providers", call -> providers.describe())
                .openBelow(Pages.MOUNT, Pages.load()::serve)
                .open(GET, Pages.MOUNT + "/providers", call -> signIn.providers())
                .open(POST, Pages.MOUNT + "/authorization", signIn::begin)
                .open(POST, Pages.MOUNT + "/token", signIn::redeem)
                .open(POST, Pages.MOUNT + "/revocation", signIn::revoke)
                .open(POST, IndexApi.PATH, index::serve)
                .open(POST, "/v1/oauth/tokens", tokenEndpoint::serve)
                .open(POST, "/api/catalog/v1/oauth/tokens", tokenEndpoint::serve)
                .mount("/v1", new CatalogRoutes(catalogApi, false), Limits.BODY_BYTES)
                .mount("/api/catalog/v1", new CatalogRoutes(catalogApi, false), Limits.BODY_BYTES)
                .mount("/polaris/v1", new CatalogRoutes(catalogApi, true))
                .mount("/api/catalog/polaris/v1", new CatalogRoutes(catalogApi, true))
                .mount("/api/management/v1", management)
                .mount(AuditApi.MOUNT, node.audit(), Limits.BODY_BYTES)
                .mount(ReviewApi.MOUNT, reviews)
                .mount(
                        PreviewApi.MOUNT,
                        new PreviewApi(List.of(management.routes(), reviews.routes(), access.routes())))
                .mount(Reloads.MOUNT, reloads)
                .mount(
                        RealmKeyApi.MOUNT,
                        new RealmKeyApi(
                                administration,
                                node.log().settings(),
                                node.log().replica()::keys))
                .mount(
                        LineageApi.MOUNT,
                        new LineageApi(administration, upstreams, reloads::mounts),
                        LineageApi.BODY_BYTES)
                .mount(
                        TrinoApi.MOUNT,
                        new TrinoApi(config.trino().values(), upstreams, enforcer, node.recorder()),
                        Limits.BODY_BYTES)
                .mount(AccessFileApi.MOUNT, new AccessFileApi(administration, locator, realCatalogs), Limits.BODY_BYTES)
                .mount(
                        DoctorApi.MOUNT,
                        new DoctorApi(
                                        administration,
                                        node.log().replica(),
                                        node.log().journal(),
                                        upstreams,
                                        node.stores(),
                                        node.copies())
                                .alsoChecking(node.auditTable())
                                .alsoChecking(config.trino().values())
                                .alsoChecking(new IndexCheck(node.trail().index(), node.sightings())))
                .mount(CopiesApi.MOUNT, new CopiesApi(administration, node.copies()))
                .mount(WorkerApi.MOUNT, workerApi(node, upstreams, null))
                .mount("/api/floegate/v1/decisions", node.audit()::serveDecision)
                .mount("/api/floegate/v1/alerts", node.audit()::serveAlerts)
                .mount("/api/floegate/v1", access);
    }

    /** What the node's own worker may call.  */
    static RequestDispatcher forOwnWorker(Vertx vertx, Node node, Upstreams upstreams) {
        return privatePort(vertx, node).mount(WorkerApi.MOUNT, workerApi(node, upstreams, node.worker()));
    }

    /** What the worker for the audit table may call. */
    static RequestDispatcher forAuditTable(
            Vertx vertx, Node node, Upstreams upstreams, AuditTableStatus table, RequestDispatcher publicRoutes) {
        var api = new AuditTableApi(table, node.audit(), node.trail(), node.enforcer(), upstreams, node.stores());
        return privatePort(vertx, node)
                .mount(AuditTableApi.MOUNT, api)
                .mount("/v1", api.loggingInTo(publicRoutes.mountedAt("/v1")), Limits.BODY_BYTES);
    }

    private static RequestDispatcher privatePort(Vertx vertx, Node node) {
        var authenticator = new Authenticator(
                node.tokens(),
                token -> Future.failedFuture(Refusal.unauthenticated("This port is for the node's own worker")),
                Future::succeededFuture,
                node.clock());
        return new RequestDispatcher(
                authenticator,
                new Throttle(vertx, node.rates(), node.config().limits(), node.meters()),
                node.meters(),
                node.room(),
                Tracing.OFF);
    }

    private static WorkerApi workerApi(Node node, Upstreams upstreams, @Nullable WorkerProcess own) {
        return new WorkerApi(
                node.leases(), new JobKeys(node.log().keysFor("filtered-copies")), node.recorder(), upstreams, own);
    }
}
