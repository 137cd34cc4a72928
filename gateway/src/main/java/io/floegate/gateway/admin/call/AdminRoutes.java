package io.floegate.gateway.admin.call;

import io.floegate.eventlog.Internal;
import io.floegate.gateway.enforce.Administration;
import io.floegate.gateway.http.Call;
import io.floegate.gateway.http.Reply;
import io.floegate.gateway.http.Router;
import io.floegate.gateway.identity.Caller;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.util.function.Function;

/** A closed table of administrative routes. Filled once, then only read. */
@Internal
public final class AdminRoutes {
    private final Router<Route> router = new Router<>();
    private final Administration administration;

    private record Route(String action, Function<AdminCall, Future<Reply>> handler) {}

    public AdminRoutes(Administration administration) {
        this.administration = administration;
    }

    public void add(HttpMethod method, String template, String action, Function<AdminCall, Future<Reply>> handler) {
        router.add(method, template, new Route(action, handler));
    }

    public Future<Reply> serve(Call call, Caller caller) {
        var match = router.match(call);
        Route route = match.route();
        return route.handler()
                .apply(new AdminCall(call, caller, match.parameters(), route.action(), administration, false));
    }
}
