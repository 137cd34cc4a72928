package io.floegate.gateway.admin.browse;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.admin.call.AdminCall;
import io.floegate.gateway.admin.call.Inputs;
import io.floegate.gateway.admin.call.NameCandidates;
import io.floegate.gateway.api.BrowseEndpoints;
import io.floegate.gateway.api.BrowseEndpoints.Child;
import io.floegate.gateway.api.BrowseEndpoints.Children;
import io.floegate.gateway.api.BrowseEndpoints.ChildrenQuery;
import io.floegate.gateway.enforce.Inquiry;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.operation.Names;
import io.floegate.gateway.operation.Route;
import io.floegate.gateway.upstream.Upstream;
import io.floegate.gateway.upstream.Upstreams;
import io.floegate.gateway.upstream.inventory.ListMemory;
import io.floegate.gateway.upstream.inventory.UpstreamLists;
import io.floegate.projections.state.AccessState;
import io.vertx.core.Future;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lists a catalog or a namespace for people. Unlike an engine's list, it has the tables that the caller only audits or manages. */
@Internal
public record ChildrenCalls(Upstreams upstreams, BriefLookUps lookUps) {
    private static final int DEFAULT_LIMIT = 1000;
    private static final int MAX_LIMIT = 100_000;

    public Future<Reply> list(AdminCall call, ChildrenQuery query) {
        int limit = query.limit() == null ? DEFAULT_LIMIT : Inputs.count("limit", query.limit(), MAX_LIMIT);
        ObjectPath container = NameCandidates.named(query.on(), null, "the query").paths().stream()
                .filter(path -> path.kind().holdsOthers())
                .findFirst()
                .orElseThrow();
        List<Route> routes = container.depth() == 1
                ? List.of(Route.LIST_NAMESPACES)
                : List.of(Route.LIST_NAMESPACES, Route.LIST_TABLES, Route.LIST_VIEWS);
        return call.inspect(authority -> {
                    NameCandidates.of(container).permitted(authority, path -> Need.SEE);
                    return authority.inquiry();
                })
                .compose(allowed -> {
                    Upstream upstream = upstreams.of(container);
                    Names.checked(upstream.config().flavor(), container);
                    Id principal = call.caller().principal();
                    ListMemory memory = upstreams.listMemory(principal);
                    List<Future<Set<ObjectPath>>> lists = routes.stream()
                            .map(route ->
                                    lookUps.run(principal, container, () -> upstream.list(container, route, memory)))
                            .toList();
                    return Future.join(lists)
                            .transform(all -> EventLoop.offload(() -> BrowseEndpoints.LIST_CHILDREN
                                    .reply(describe(allowed.value(), container, routes, lists, limit))
                                    .decidedBy(allowed.decision())))
                            .andThen(replied -> memory.close())
                            .recover(failure -> Future.failedFuture(
                                    failure instanceof Refusal refusal
                                            ? refusal.decidedBy(allowed.decision())
                                            : failure));
                });
    }

    private static Children describe(
            Inquiry caller, ObjectPath container, List<Route> routes, List<Future<Set<ObjectPath>>> lists, int limit) {
        List<String> problems = lists.stream()
                .map(Future::cause)
                .filter(Objects::nonNull)
                .map(ObjectCalls::problemOf)
                .toList();
        Powers powers = Powers.of(caller, BrowseEndpoints.LIST_CHILDREN.operation());
        List<Child> all = IntStream.range(0, routes.size())
                .boxed()
                .flatMap(i -> (lists.get(i).succeeded()
                                ? lists.get(i).result().stream()
                                : lastSeen(caller.state(), container, UpstreamLists.kindOf(routes.get(i))))
                        .filter(powers::finds)
                        .sorted(Comparator.comparing(ObjectPath::name, String.CASE_INSENSITIVE_ORDER)))
                .map(path -> new Child(path.name(), path.kind().label()))
                .toList();
        return new Children(
                all.stream().limit(limit).toList(),
                Math.max(0, all.size() - limit),
                problems.stream().findFirst().orElse(null));
    }

    private static Stream<ObjectPath> lastSeen(AccessState state, ObjectPath container, Kind kind) {
        int depth = container.depth() + 1;
        return state.bindings().attached().keySet().stream()
                .filter(container::covers)
                .map(path -> path.depth() > depth ? path.ancestor(depth) : path)
                .filter(path -> path.kind() == kind)
                .distinct();
    }
}
