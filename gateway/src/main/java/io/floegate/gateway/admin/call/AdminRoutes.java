package io.floegate.gateway.admin.call;

import static java.util.Objects.requireNonNull;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Id;
import io.floegate.gateway.api.Endpoint;
import io.floegate.gateway.enforce.Administration;
import io.floegate.gateway.enforce.Decided;
import io.floegate.gateway.http.Call;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.http.Router;
import io.floegate.gateway.identity.Caller;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A closed table of administrative routes. Filled once, then only read. */
@Internal
public final class AdminRoutes {
    private final Router<Route> router = new Router<>();
    private final Administration administration;
    private final String mount;

    private record Route(String action, Function<AdminCall, Future<Reply>> handler) {}

    public AdminRoutes(Administration administration, String mount) {
        this.mount = mount;
        this.administration = administration;
    }

    /** The input is read before the handler runs, and what it returns is the reply. */
    public <Q extends Record, R> void add(
            Endpoint<Q, R> endpoint, BiFunction<AdminCall, Q, Future<Decided<R>>> handler) {
        addReplying(
                endpoint,
                (call, input) -> handler.apply(call, input)
                        .map(done -> endpoint.reply(done.value()).decidedBy(done.decision())));
    }

    public <R> void add(Endpoint<Endpoint.None, R> endpoint, Function<AdminCall, Future<Decided<R>>> handler) {
        add(endpoint, (call, none) -> handler.apply(call));
    }

    /** For a handler that calls {@link Endpoint#reply} itself: it has several kinds of reply, or writes a long one on a worker. */
    public <Q extends Record> void addReplying(
            Endpoint<Q, ?> endpoint, BiFunction<AdminCall, Q, Future<Reply>> handler) {
        addUnread(endpoint, call -> handler.apply(call, endpoint.read(call.call())));
    }

    /** For a handler that also calls {@link Endpoint#read} itself, as on a worker. */
    public void addUnread(Endpoint<?, ?> endpoint, Function<AdminCall, Future<Reply>> handler) {
        add(endpoint.method(), endpoint.pathUnder(mount), endpoint.operation(), handler);
    }

    /** For a route that has no {@link Endpoint}. */
    public void add(HttpMethod method, String template, String action, Function<AdminCall, Future<Reply>> handler) {
        router.add(method, template, new Route(action, handler));
    }

    public Future<Reply> serve(Call call, Caller caller) {
        var match = router.match(call);
        Route route = match.route();
        return route.handler()
                .apply(new AdminCall(
                        call, caller, match.parameters(), route.action(), administration, false, edit -> {}));
    }

    public String mount() {
        return mount;
    }

    /**
     * Runs a route as a dry run, and drops its reply but for the decision.
     *
     * @param harmless the actions whose handlers have no effect but their events
     */
    public Future<Decided<Edit>> draft(Call call, Caller caller, String dryAction, Set<String> harmless) {
        var match = router.match(call);
        Route route = match.route();
        if (!harmless.contains(route.action())) {
            throw Refusal.badRequest("The operation %s has no preview here".formatted(route.action()));
        }
        var drafted = new AtomicReference<@Nullable Edit>();
        return route.handler()
                .apply(new AdminCall(call, caller, match.parameters(), dryAction, administration, true, drafted::set))
                .map(reply -> new Decided<>(
                        requireNonNull(drafted.get()),
                        new Id(requireNonNull(reply.headers().get(Reply.DECISION_HEADER)))));
    }
}
