package io.floegate.gateway.server;

import static io.vertx.core.Future.failedFuture;

import io.floegate.eventlog.model.Id;
import io.floegate.gateway.audit.index.IndexApi;
import io.floegate.gateway.config.network.TrustedProxies;
import io.floegate.gateway.http.Call;
import io.floegate.gateway.http.Errors;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Limits;
import io.floegate.gateway.http.Percent;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.http.ReplyRoom;
import io.floegate.gateway.http.Tracing;
import io.floegate.gateway.identity.Authenticator;
import io.floegate.gateway.identity.Caller;
import io.floegate.gateway.identity.Service;
import io.floegate.gateway.trino.TrinoApi;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Timer;
import io.vertx.core.Future;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes each HTTP request to its service, after the login check unless the route is an open one, and sends the reply. */
final class RequestDispatcher implements Handler<HttpServerRequest> {
    private static final Logger LOG = LoggerFactory.getLogger(RequestDispatcher.class);

    private final Authenticator authenticator;
    private final Throttle throttle;
    private final MeterRegistry meters;
    private final ReplyRoom room;
    private final Tracing tracing;
    private final Map<String, OpenRoute> open = new HashMap<>();
    private final Map<String, OpenRoute> openBelow = new HashMap<>();
    private final Map<String, Mount> mounts = new LinkedHashMap<>();
    private final Map<Tally, Timer> timers = new HashMap<>();
    private final BodyBudget budget = BodyBudget.forOneEventLoop();
    private TrustedProxies proxies = TrustedProxies.NONE;
    private Predicate<Caller> stands = caller -> true;

    private record OpenRoute(HttpMethod method, Function<Call, Future<Reply>> handler) {}

    private record Mount(Service service, int bodyLimit) {}

    private record Tally(String api, int status) {}

    RequestDispatcher(
            Authenticator authenticator, Throttle throttle, MeterRegistry meters, ReplyRoom room, Tracing tracing) {
        this.tracing = tracing;
        this.room = room;
        this.throttle = throttle;
        this.authenticator = authenticator;
        this.meters = meters;
    }

    RequestDispatcher behind(TrustedProxies trusted) {
        proxies = trusted;
        return this;
    }

    /** @param stillStands as far as this node knows. It only picks whose limits apply: the route decides */
    RequestDispatcher judgingTokensBy(Predicate<Caller> stillStands) {
        stands = stillStands;
        return this;
    }

    /** A route that needs no login. */
    RequestDispatcher open(HttpMethod method, String path, Function<Call, Future<Reply>> handler) {
        open.put(path, new OpenRoute(method, handler));
        return this;
    }

    /** Pages that need no login: the prefix itself, and everything under it that no other route takes. */
    RequestDispatcher openBelow(String prefix, Function<Call, Future<Reply>> handler) {
        openBelow.put(prefix, new OpenRoute(HttpMethod.GET, handler));
        return this;
    }

    /** A service for everything under the prefix, unless one that was mounted earlier takes it. */
    RequestDispatcher mount(String prefix, Service service) {
        return mount(prefix, service, Limits.ADMIN_BODY_BYTES);
    }

    RequestDispatcher mount(String prefix, Service service, int bodyLimit) {
        mounts.put(prefix, new Mount(service, bodyLimit));
        return this;
    }

    Service mountedAt(String prefix) {
        return Objects.requireNonNull(mounts.get(prefix)).service();
    }

    @Override
    public void handle(HttpServerRequest request) {
        long began = System.nanoTime();
        // The body stays unread until the caller is known.
        if (RequestBodyReader.expected(request)) {
            request.pause();
        }
        String path = Objects.requireNonNullElse(request.path(), "");
        String api = apiOf(path);
        var delivery = new ReplySender(request, room);
        OpenRoute route = open.getOrDefault(path, openBelow.get(api));
        // Probes, the console's files and other nodes' reads of the index would crowd out the traces that matter.
        Tracing spans = route != null && (route.method().equals(HttpMethod.GET) || path.equals(IndexApi.PATH))
                ? Tracing.OFF
                : tracing;
        spans.serving(
                        request,
                        api,
                        () -> EventLoop.attempt(() -> dispatch(request, path, api, route, delivery))
                                .otherwise(Errors::reply))
                .onSuccess(reply -> {
                    delivery.send(reply);
                    timers.computeIfAbsent(new Tally(api, reply.status()), this::newTimer)
                            .record(System.nanoTime() - began, TimeUnit.NANOSECONDS);
                    LOG.debug("{} {} answered {}", request.method(), path, reply.status());
                });
    }

    /** For what Netty could not read as HTTP, or found too long. */
    void handleInvalid(HttpServerRequest request) {
        String message = "The request is not valid HTTP, or its first line is over %d KiB, or its headers over %d KiB"
                .formatted(Limits.REQUEST_LINE_BYTES >> 10, Limits.HEADER_BYTES >> 10);
        new ReplySender(request, room).send(Errors.reply(Refusal.badRequest(message)));
        request.connection().close();
    }

    private String apiOf(String path) {
        if (open.containsKey(path)) {
            return path;
        }
        String mounted = prefixOf(path, mounts.keySet());
        return mounted.isEmpty() ? prefixOf(path, openBelow.keySet()) : mounted;
    }

    private static String prefixOf(String path, Set<String> prefixes) {
        for (String prefix : prefixes) {
            if (path.startsWith(prefix) && (path.length() == prefix.length() || path.charAt(prefix.length()) == '/')) {
                return prefix;
            }
        }
        return "";
    }

    private Future<Reply> dispatch(
            HttpServerRequest request, String path, String api, @Nullable OpenRoute route, ReplySender delivery) {
        if ("websocket".equalsIgnoreCase(request.getHeader(HttpHeaders.UPGRADE))) {
            throw Refusal.badRequest("WebSockets are not served");
        }
        String address = proxies.callerBehind(
                request.remoteAddress().hostAddress(), () -> request.headers().getAll("X-Forwarded-For"));
        if (route != null) {
            if (!route.method().equals(request.method())) {
                throw new Refusal(405, "MethodNotAllowedException", "This route takes only " + route.method());
            }
            // A login may be made to wait, and so must not hold a lane that all share. Logins have limits of their own.
            Function<Call, Future<Reply>> handler = route.method().equals(HttpMethod.GET)
                    ? call -> throttle.admitAnybody(
                            request, api, () -> route.handler().apply(call))
                    : route.handler();
            return serve(
                    request,
                    address,
                    path,
                    budget.newShare(),
                    Limits.LOGIN_BODY_BYTES,
                    UnaryOperator.identity(),
                    handler);
        }
        Mount mount = mounts.get(api);
        if (mount == null) {
            throw Refusal.notFound("No such route; the catalog API is under /v1");
        }
        String rest = path.substring(api.length());
        return authenticator
                .authenticate(
                        mount.service().loginHeaders(request.headers(), request.query()),
                        () -> address,
                        mount.service()::ownLogin)
                .compose(
                        caller -> {
                            Id account = accountOf(caller, api);
                            delivery.chargeTo(account);
                            return throttle.admit(
                                    account,
                                    request,
                                    api,
                                    rest,
                                    delivery.sent(),
                                    () -> serve(
                                            request,
                                            address,
                                            rest,
                                            budget.newShare(account),
                                            mount.bodyLimit(),
                                            mount.service()::refuseBody,
                                            call -> mount.service().serve(call, caller.from(call.peer()))));
                        },
                        failure -> failure instanceof Refusal refusal
                                ? mount.service().refuseLogin(request.headers(), refusal)
                                : failedFuture(failure));
    }

    /** Whoever holds a token that has been ended must not use up its principal's limits. Trino shows a key, which is not in the log. */
    private Id accountOf(Caller caller, String api) {
        return api.equals(TrinoApi.MOUNT) || stands.test(caller)
                ? caller.principal()
                : new Id("ended:" + caller.principal());
    }

    private Future<Reply> serve(
            HttpServerRequest request,
            String address,
            String path,
            BodyBudget.Share share,
            int limit,
            UnaryOperator<Refusal> refuseBody,
            Function<Call, Future<Reply>> handler) {

        return RequestBodyReader.read(request, limit, throttle.bodyTimeout(), share)
                .recover(failure ->
                        failedFuture(failure instanceof Refusal refusal ? refuseBody.apply(refusal) : failure))
                .map(body -> new Call(
                        request.method(), path, Percent.decodeForm(request.query()), request.headers(), body, address))
                .compose(handler)
                .andThen(answered -> share.release());
    }

    private Timer newTimer(Tally tally) {
        return Timer.builder("floegate.requests")
                .tags("api", tally.api(), "status", Integer.toString(tally.status()))
                .serviceLevelObjectives(LongStream.of(1, 5, 25, 100, 500, 2500)
                        .mapToObj(Duration::ofMillis)
                        .toArray(Duration[]::new))
                .register(meters);
    }
}
