package io.floegate.gateway.upstream;

import static io.vertx.core.Future.failedFuture;

import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Outage;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.operation.Route;
import io.vertx.core.Future;
import io.vertx.core.http.HttpMethod;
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
