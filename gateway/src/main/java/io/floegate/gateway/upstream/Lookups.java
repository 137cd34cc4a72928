package io.floegate.gateway.upstream;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Limits;
import io.floegate.gateway.http.Outage;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.operation.Route;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The gateway's own questions to an upstream. It can only read. */
final class Lookups {
    private final Session session;

    Lookups(Session session) {
        this.session = session;
    }

    Future<Sighting> look(ObjectPath path) {
        return look(session.dialect(), path, "refs");
    }

    Future<Sighting> lookWithSnapshots(ObjectPath path) {
        return look(session.dialect(), path, "all");
    }

    /** What the name held at one of Nessie's commits. */
    Future<Sighting> lookAt(String commit, ObjectPath path) {
        return look(session.dialectAt(commit), path, "refs");
    }

    private Future<Sighting> look(Future<Dialect> spoken, ObjectPath path, String snapshots) {
        Route route = switch (path.kind()) {
            case TABLE -> Route.LOAD_TABLE;
            case VIEW -> Route.LOAD_VIEW;
            case FUNCTION -> Route.LOAD_FUNCTION;
            case NAMESPACE -> Route.LOAD_NAMESPACE;
            case CATALOG, SERVICE -> throw new IllegalArgumentException("Nothing to look up for " + path);
        };
        Map<String, String> query = route == Route.LOAD_TABLE ? Map.of("snapshots", snapshots) : Map.of();
        return spoken.compose(dialect -> session.read(
                                Errand.own(path), HttpMethod.GET, dialect.target(route, path, query), Map.of(), null)
                        .compose(reply -> EventLoop.process(
                                reply.body(),
                                () -> read(path, reply, dialect.routes().contains(route)))))
                .recover(failure -> failedFuture(
                        failure instanceof Outage outage && !outage.safeToRepeat()
                                ? Outage.unavailable(outage.message(), outage)
                                : failure));
    }

    /** The namespaces, tables or views right inside a container, through all pages. */
    Future<List<ObjectPath>> list(ObjectPath container, Kind kind) {
        Route route = kind == Kind.NAMESPACE
                ? Route.LIST_NAMESPACES
                : kind == Kind.TABLE ? Route.LIST_TABLES : Route.LIST_VIEWS;
        return session.dialect()
                .compose(dialect -> dialect.routes().contains(route) && container.depth() <= Limits.NAMESPACE_DEPTH + 1
                        ? page(dialect, route, container, kind, Map.of(), new ArrayList<>())
                        : succeededFuture(List.of()));
    }

    private Future<List<ObjectPath>> page(
            Dialect dialect,
            Route route,
            ObjectPath container,
            Kind kind,
            Map<String, String> query,
            List<ObjectPath> found) {
        return session.read(
                        Errand.own(container), HttpMethod.GET, dialect.target(route, container, query), Map.of(), null)
                .compose(reply -> {
                    if (reply.status() == 404 && container.kind() == Kind.NAMESPACE) {
                        return succeededFuture(found);
                    }
                    if (!reply.succeeded()) {
                        throw Outage.unavailable(
                                "The catalog answered %d when asked to list %s".formatted(reply.status(), container),
                                null);
                    }
                    return EventLoop.process(reply.body(), reply::json).compose(body -> {
                        body.path(kind == Kind.NAMESPACE ? "namespaces" : "identifiers")
                                .forEach(entry -> found.add(container.child(
                                        kind,
                                        (entry.isArray() ? entry.path(entry.size() - 1) : entry.path("name"))
                                                .asText())));
                        String next = body.path("next-page-token").asText("");
                        return next.isEmpty() || next.equals(query.get("pageToken"))
                                ? succeededFuture(found)
                                : page(dialect, route, container, kind, Map.of("pageToken", next), found);
                    });
                });
    }

    /** @param served whether the upstream has the route at all; if not, its 404 says nothing about a file */
    private static Sighting read(ObjectPath path, UpstreamReply reply, boolean served) {
        if (reply.succeeded()) {
            return path.kind().hasIdentity() ? Sighting.of(MetadataReply.scan(reply.body())) : Sighting.SOMETHING;
        }
        if (reply.status() == 404) {
            // The table or view is there but its metadata file is not; it must still be possible to drop it.
            boolean broken = served
                    && path.kind().hasIdentity()
                    && reply.error("type").filter("NotFoundException"::equals).isPresent();
            return broken ? Sighting.SOMETHING : Sighting.NOTHING;
        }
        if (reply.status() == 400) {
            throw Refusal.badRequest("The catalog '%s' does not accept the name %s".formatted(path.catalog(), path));
        }
        throw Outage.unavailable(
                "The catalog '%s' answered %d when asked for %s".formatted(path.catalog(), reply.status(), path), null);
    }
}
