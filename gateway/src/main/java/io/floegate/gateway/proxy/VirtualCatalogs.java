package io.floegate.gateway.proxy;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.model.Action;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.Need;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.config.MountsConfig;
import io.floegate.gateway.enforce.Enforcer;
import io.floegate.gateway.enforce.Recorder;
import io.floegate.gateway.http.Call;
import io.floegate.gateway.http.Errors;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Fields;
import io.floegate.gateway.http.Json;
import io.floegate.gateway.http.Percent;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.http.Router;
import io.floegate.gateway.identity.Caller;
import io.floegate.gateway.identity.Service;
import io.floegate.gateway.operation.Operation;
import io.floegate.gateway.operation.Route;
import io.floegate.gateway.upstream.Dialect;
import io.floegate.gateway.upstream.Upstreams;
import io.vertx.core.Future;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Serves virtual catalogs, whose top-level namespaces are other catalogs or their namespaces. A request is translated and
 * then takes the ordinary way, so it is decided and recorded on the real object. Other requests pass untouched.
 */
public final class VirtualCatalogs implements Service {
    private static final String SEPARATOR = "\u001f";

    private final Map<String, MountsConfig> catalogs;
    private final CatalogApi real;
    private final Upstreams upstreams;
    private final Enforcer enforcer;
    private final Recorder recorder;

    public VirtualCatalogs(
            Map<String, MountsConfig> catalogs,
            CatalogApi real,
            Upstreams upstreams,
            Enforcer enforcer,
            Recorder recorder) {
        this.catalogs = catalogs;
        this.real = real;
        this.upstreams = upstreams;
        this.enforcer = enforcer;
        this.recorder = recorder;
    }

    @Override
    public Future<Reply> serve(Call call, Caller caller) {
        if (catalogs.isEmpty()) {
            return real.serve(call, caller);
        }
        if (call.path().equals("/config") && call.method().equals(HttpMethod.GET)) {
            MountsConfig asked = catalogs.get(call.query().getOrDefault("warehouse", ""));
            return asked == null
                    ? real.serve(call, caller)
                    : whereVisible(call, caller, asked, "getConfig", visible -> config(asked, visible));
        }
        Router.Match<Route> match = Operation.match(call);
        MountsConfig virtual = catalogs.get(match.parameter("prefix"));
        return virtual == null
                ? real.serve(call, caller)
                : EventLoop.process(
                                call.body(),
                                () -> Optional.ofNullable(takesNamesInBody(match.route()) ? call.json() : null))
                        .compose(body -> serve(call, caller, virtual, match, body.orElse(null)));
    }

    private Future<Reply> serve(
            Call call, Caller caller, MountsConfig virtual, Router.Match<Route> match, @Nullable Fields body) {
        Route route = match.route();
        List<String> levels = firstNamespace(call, match, body);
        if (levels.isEmpty() && route == Route.LIST_NAMESPACES) {
            return whereVisible(
                    call,
                    caller,
                    virtual,
                    route.id(),
                    visible -> succeededFuture(Reply.json(
                            200,
                            Json.object()
                                    .set(
                                            "namespaces",
                                            Json.tree(visible.stream()
                                                    .map(List::of)
                                                    .toList())))));
        }
        if (levels.size() == 1 && (route == Route.CREATE_NAMESPACE || route == Route.DROP_NAMESPACE)) {
            throw Refusal.badRequest(
                    "The top-level namespaces of '%s' are mounts, which only the configuration makes and removes"
                            .formatted(virtual.name()));
        }
        ObjectPath target = levels.isEmpty() ? null : virtual.targets().get(levels.get(0));
        // With no such mount, it is decided as a catalog that does not exist, which looks like a hidden one.
        if (target == null) {
            return real.serve(call, caller);
        }
        var mount = new Mount(levels.get(0), target);
        if (mount.inward(levels).isEmpty() && route != Route.LIST_NAMESPACES) {
            return atTopOfCatalog(call, caller, mount, route);
        }
        return EventLoop.process(call.body(), () -> inward(call, match, mount, levels, body))
                .compose(translated -> real.serve(translated, caller))
                .otherwise(Errors::reply)
                .compose(reply -> outward(route, mount, reply));
    }

    private static boolean takesNamesInBody(Route route) {
        return Set.of(
                        Route.CREATE_NAMESPACE,
                        Route.UPDATE_TABLE,
                        Route.REPLACE_VIEW,
                        Route.RENAME_TABLE,
                        Route.RENAME_VIEW,
                        Route.COMMIT_TRANSACTION)
                .contains(route);
    }

    private static List<String> firstNamespace(Call call, Router.Match<Route> match, @Nullable Fields body) {
        String joined = match.route() == Route.LIST_NAMESPACES
                ? call.query().getOrDefault("parent", "")
                : match.parameters().get("namespace");
        if (joined != null) {
            return joined.isEmpty() ? List.of() : List.of(joined.split(SEPARATOR, -1));
        }
        Fields given = requireNonNull(body);
        return switch (match.route()) {
            case CREATE_NAMESPACE -> given.texts("namespace");
            case COMMIT_TRANSACTION ->
                given.objects("table-changes").stream()
                        .findFirst()
                        .map(change -> change.object("identifier").texts("namespace"))
                        .orElse(List.of());
            default -> given.object("source").texts("namespace");
        };
    }

    private static Call inward(
            Call call, Router.Match<Route> match, Mount mount, List<String> levels, @Nullable Fields body) {
        String namespace = String.join(SEPARATOR, mount.inward(levels));
        String[] segments = call.path().split("/", -1);
        segments[1] = Percent.encode(mount.target().catalog());
        if (match.parameters().containsKey("namespace")) {
            segments[3] = Percent.encode(namespace);
        }
        var query = new HashMap<>(call.query());
        query.replace("parent", namespace);
        if (body != null) {
            mount.inward(body);
        }
        return new Call(
                call.method(),
                String.join("/", segments),
                query,
                call.headers(),
                body == null ? call.body() : Buffer.buffer(Json.bytes(body.node())),
                call.address());
    }

    private static Future<Reply> outward(Route route, Mount mount, Reply reply) {
        Buffer body = reply.body();
        if (body == null
                || !(reply.status() == 404
                        || (reply.status() == 200
                                && (route.answer().isList() || route.answer() == Route.Answer.PLAIN)))) {
            return succeededFuture(reply);
        }
        return EventLoop.process(body, () -> {
            JsonNode json = Json.parse(body);
            if (json.get("error") instanceof ObjectNode error) {
                error.put("message", mount.outward(error.path("message").asText()))
                        .put("type", error.path("type").asText().replace("Warehouse", "Namespace"));
            } else {
                mount.outward(json);
            }
            return new Reply(reply.status(), reply.headers(), Buffer.buffer(Json.bytes(json)));
        });
    }

    /** The top of a mounted catalog is no namespace upstream: it has no properties, and holds only namespaces. */
    private Future<Reply> atTopOfCatalog(Call call, Caller caller, Mount mount, Route route) {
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
                .compose(permit -> Admission.underDecision(
                        permit,
                        () -> succeededFuture(
                                switch (route) {
                                    case NAMESPACE_EXISTS -> Reply.empty(204);
                                    case LOAD_NAMESPACE ->
                                        Reply.json(
                                                200,
                                                Json.tree(Map.of(
                                                        "namespace", List.of(mount.name()), "properties", Map.of())));
                                    case LIST_TABLES, LIST_VIEWS, LIST_FUNCTIONS ->
                                        Reply.json(200, Json.tree(Map.of("identifiers", List.of())));
                                    default ->
                                        throw route.method().equals(HttpMethod.POST)
                                                ? Refusal.badRequest(
                                                        "'%s' is a mounted catalog, which holds only namespaces"
                                                                .formatted(mount.name()))
                                                : new Refusal(
                                                        404,
                                                        "NoSuch%sException"
                                                                .formatted(
                                                                        route.template()
                                                                                        .contains("{view}")
                                                                                ? "View"
                                                                                : "Table"),
                                                        "A mounted catalog holds only namespaces");
                                })));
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
                    .filter(route -> route.answer() != Route.Answer.STORAGE
                            && dialects.stream()
                                    .allMatch(dialect -> dialect.failed()
                                            || dialect.result().routes().contains(route)))
                    .map(Route::endpoint)
                    .forEach(config.putArray("endpoints")::add);
            return succeededFuture(Reply.json(200, config));
        });
    }
}
