package io.floegate.gateway.proxy.mounts;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Action;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.config.MountsConfig;
import io.floegate.gateway.enforce.Enforcer;
import io.floegate.gateway.enforce.Recorder;
import io.floegate.gateway.http.Call;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.identity.Caller;
import io.floegate.gateway.operation.Route;
import io.floegate.gateway.proxy.Admission;
import io.floegate.gateway.proxy.CatalogApi;
import io.floegate.gateway.proxy.ConfigRoute;
import io.floegate.gateway.upstream.Dialect;
import io.floegate.gateway.upstream.Upstreams;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Answers for the parts of a virtual catalog that no upstream has: its configuration, its list of mounts, and the top of a mounted catalog. */
@Internal
public record MountPoints(Upstreams upstreams, Enforcer enforcer, Recorder recorder) {
    public Future<Reply> config(Call call, Caller caller, MountsConfig virtual) {
        return whereVisible(call, caller, virtual, "getConfig", visible -> config(virtual, visible));
    }

    public Future<Reply> list(Call call, Caller caller, MountsConfig virtual) {
        return whereVisible(
                call,
                caller,
                virtual,
                Route.LIST_NAMESPACES.id(),
                visible -> succeededFuture(Reply.json(
                        200,
                        Json.tree(Map.of(
                                "namespaces", visible.stream().map(List::of).toList())))));
    }

    /** The top of a mounted catalog is no namespace upstream: it has no properties, and holds only namespaces. */
    public Future<Reply> atTopOfCatalog(Call call, Caller caller, Mount mount, Route route) {
        Caller declared = CatalogApi.declaring(call, caller);
        ObjectPath asked = new ObjectPath(Kind.NAMESPACE, List.of(mount.target().catalog(), mount.name()));
        return enforcer.decide(
                        declared, Action.reading(Route.NAMESPACE_EXISTS.id(), Target.of(mount.target(), Need.SEE)))
                .compose(ruling -> recorder.permit(ruling, List.of())
                        .recover(failure -> failedFuture(
                                failure instanceof Refusal refusal && refusal.status() == 404
                                        ? Refusal.missing(asked)
                                                .decidedBy(ruling.decision().id())
                                        : failure)))
                .compose(permit -> Admission.underDecision(permit, () -> succeededFuture(replyAtTop(mount, route))));
    }

    private static Reply replyAtTop(Mount mount, Route route) {
        return switch (route) {
            case NAMESPACE_EXISTS -> Reply.empty(204);
            case LOAD_NAMESPACE ->
                Reply.json(200, Json.tree(Map.of("namespace", List.of(mount.name()), "properties", Map.of())));
            case LIST_TABLES, LIST_GENERIC_TABLES, LIST_VIEWS, LIST_FUNCTIONS ->
                Reply.json(200, Json.tree(Map.of("identifiers", List.of())));
            default ->
                throw route.method().equals(HttpMethod.POST)
                        ? Refusal.badRequest(
                                "'%s' is a mounted catalog, which holds only namespaces".formatted(mount.name()))
                        : new Refusal(
                                404,
                                route.template().contains("{view}") ? "NoSuchViewException" : "NoSuchTableException",
                                "A mounted catalog holds only namespaces");
        };
    }

    /** Answers from the mounts that the caller can see. With none, the virtual catalog looks missing. */
    private Future<Reply> whereVisible(
            Call call,
            Caller caller,
            MountsConfig virtual,
            String action,
            Function<List<String>, Future<Reply>> answer) {
        var visible = new ArrayList<String>();
        return enforcer.decideCaughtUp(CatalogApi.declaring(call, caller), inquiry -> {
                    Predicate<Target> sees = inquiry.filter(action);
                    virtual.targets().forEach((name, target) -> {
                        if (sees.test(Target.of(target, Need.SEE))) {
                            visible.add(name);
                        }
                    });
                    Stream<ObjectPath> shown = visible.isEmpty()
                            ? Stream.of(ObjectPath.ofCatalog(virtual.name()))
                            : visible.stream()
                                    .map(name ->
                                            requireNonNull(virtual.targets().get(name)));
                    return new Action(
                            action,
                            false,
                            shown.map(path -> Target.of(path, Need.SEE)).toList(),
                            null);
                })
                .compose(ruling -> recorder.permit(ruling, List.of()))
                .compose(permit -> Admission.underDecision(
                        permit,
                        () -> visible.isEmpty()
                                ? failedFuture(Refusal.missing(ObjectPath.ofCatalog(virtual.name())))
                                : answer.apply(visible)));
    }

    /** Offers the routes that all of the mounted catalogs have. One that is down must not keep a client from the others. */
    private Future<Reply> config(MountsConfig virtual, List<String> visible) {
        List<Future<Dialect>> dialects = visible.stream()
                .map(name -> upstreams
                        .of(requireNonNull(virtual.targets().get(name)))
                        .dialect())
                .toList();
        return Future.join(dialects).transform(all -> {
            if (dialects.stream().allMatch(Future::failed)) {
                return failedFuture(all.cause());
            }
            ObjectNode config = Json.object();
            config.putObject("defaults");
            config.putObject("overrides").put("prefix", virtual.name()).put("namespace-separator", "%1F");
            Stream.of(Route.values())
                    .filter(route -> dialects.stream()
                            .allMatch(dialect -> dialect.failed() || ConfigRoute.offers(dialect.result(), route)))
                    .map(Route::endpoint)
                    .forEach(config.putArray("endpoints")::add);
            return succeededFuture(Reply.json(200, config));
        });
    }
}
