package io.floegate.gateway.operation;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.event.Idempotency;
import io.floegate.eventlog.model.Action;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Target;
import io.floegate.gateway.config.CatalogConfig;
import io.floegate.gateway.config.Flavor;
import io.floegate.gateway.http.Call;
import io.floegate.gateway.http.Router;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A request as the gateway understood it. The upstream request is built from this alone, so what was checked is what is sent.
 *
 * @param path what the URL names; for a list of namespaces, their parent
 * @param query the checked parameters to pass on, a plan id among them
 */
public record Operation(
        Route route,
        Action action,
        ObjectPath path,
        Map<String, String> query,
        @Nullable ObjectNode body,
        List<Step> steps,
        @Nullable Idempotency idempotency) {
    /** On the route for signing: the body is a bulk delete in this bucket, for the gateway to carry out. */
    public static final String DELETE_IN = "delete-in";

    private static final Router<Route> ROUTES = new Router<>();

    static {
        for (Route route : Route.values()) {
            ROUTES.add(route.method(), route.template(), route);
        }
    }

    public Operation(
            Route route,
            Action action,
            ObjectPath path,
            Map<String, String> query,
            @Nullable ObjectNode body,
            List<Step> steps) {
        this(route, action, path, query, body, steps, null);
    }

    public Operation with(@Nullable Idempotency key) {
        return key == null ? this : new Operation(route, action, path, query, body, steps, key);
    }

    public static Router.Match<Route> match(Call call) {
        return ROUTES.match(call);
    }

    /** Checks the call, or throws a 400. An unknown catalog is treated like any other, so that it cannot be told from a hidden one. */
    public static Operation parse(Call call, Router.Match<Route> match, @Nullable CatalogConfig catalog) {
        var draft = new Draft(
                match.route(), new Request(call, match, catalog == null ? Flavor.GENERIC : catalog.flavor()), catalog);
        match.route().apply(draft);
        return draft.finish();
    }

    /** The existing tables and views that the operation acts on. */
    public List<ObjectPath> objects() {
        return action.targets().stream()
                .map(Target::path)
                .filter(target -> target.kind().hasIdentity())
                .distinct()
                .toList();
    }

    /** A body may hold secrets, among the properties of a table or the headers to be signed. */
    @Override
    public String toString() {
        return route + " " + path;
    }
}
