package io.floegate.gateway.upstream.inventory;

import static io.vertx.core.Future.succeededFuture;
import static java.util.Map.entry;

import com.fasterxml.jackson.databind.JsonNode;
import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Limits;
import io.floegate.gateway.http.Outage;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.operation.Route;
import io.floegate.gateway.upstream.AwsCatalogs;
import io.floegate.gateway.upstream.Dialect;
import io.floegate.gateway.upstream.UpstreamReply;
import io.floegate.gateway.upstream.auth.UpstreamCall;
import io.floegate.gateway.upstream.transport.UpstreamClient;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.http.HttpMethod;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The gateway's own lists of an upstream, each read through all of its pages. It can only read. */
@Internal
public final class UpstreamLists {
    /** An upstream may send empty pages, but not this many in a row. */
    private static final int PAGES_WITHOUT_NEWS = 1000;

    /** What a table or view takes of the heap once it is in the state, with room to spare. */
    private static final int BYTES_PER_NAME = 2048;

    private static final int BYTES_PER_CHARACTER = 16;

    private final UpstreamClient session;

    /**
     * @param exists false if the upstream says that the namespace is gone
     * @param nameless how many entries held no name
     * @param bytes what the names count against the room that was given
     */
    record Found(boolean exists, Set<ObjectPath> paths, int nameless, long bytes) {}

    /** The cause of a failure for a list that does not end. */
    static final class EndlessListException extends Exception {}

    public UpstreamLists(UpstreamClient session) {
        this.session = session;
    }

    /** The namespaces, tables or views right inside a container. It fails once they would take more than that room. */
    Future<Found> of(ObjectPath container, Route route, long room) {
        return of(container, route, room, null);
    }

    private Future<Found> of(ObjectPath container, Route route, long room, @Nullable ListMemory memory) {
        Kind kind = kindOf(route);
        return session.dialect().compose(dialect -> {
            var reading = new Reading(dialect, route, container, kind, room, memory);
            if (!dialect.routes().contains(route)
                    || AwsCatalogs.listsNested(session.flavor(), route, container)
                    || container.depth() > Limits.NAMESPACE_DEPTH + 1) {
                return succeededFuture(reading.found(true));
            }
            reading.readFrom("");
            return reading.whole.future();
        });
    }

    /** Fails with a 404 if the namespace is gone. */
    public Future<Set<ObjectPath>> names(ObjectPath container, Route route, ListMemory memory) {
        return of(container, route, Long.MAX_VALUE, memory).map(found -> {
            if (!found.exists()) {
                throw Refusal.missing(container);
            }
            return found.paths();
        });
    }

    /** True only if the upstream says so. Some let a namespace be made after what is in it. */
    public Future<Boolean> isEmpty(ObjectPath namespace) {
        List<Future<Found>> lists = Stream.of(Route.LIST_NAMESPACES, Route.LIST_TABLES, Route.LIST_VIEWS)
                .map(route -> of(namespace, route, 0))
                .toList();
        return Future.all(lists)
                .map(all ->
                        lists.stream().map(Future::result).allMatch(found -> found.exists() && found.nameless() == 0))
                .otherwise(false);
    }

    public static Kind kindOf(Route list) {
        return list == Route.LIST_NAMESPACES ? Kind.NAMESPACE : list == Route.LIST_VIEWS ? Kind.VIEW : Kind.TABLE;
    }

    /** Fails unless the upstream answers as a catalog at this moment. */
    public Future<Void> probe(ObjectPath catalog) {
        return session.dialect()
                .compose(dialect -> page(dialect, Route.LIST_NAMESPACES, catalog, ""))
                .compose(reply -> EventLoop.process(
                        reply.body(),
                        () -> ListPage.read(succeeded(reply, catalog), Route.LIST_NAMESPACES, catalog, entry -> {})))
                .mapEmpty();
    }

    private Future<UpstreamReply> page(Dialect dialect, Route route, ObjectPath container, String token) {
        String target = dialect.target(route, container, token.isEmpty() ? Map.of() : Map.of("pageToken", token));
        return session.read(UpstreamCall.own(container), HttpMethod.GET, target, Map.of(), null);
    }

    private static UpstreamReply succeeded(UpstreamReply reply, ObjectPath container) {
        if (reply.succeeded()) {
            return reply;
        }
        throw reply.status() == 404
                ? ListPage.notAList(reply, container, null)
                : Outage.unavailable(
                        "The catalog answered %d when asked to list %s".formatted(reply.status(), container), null);
    }

    private final class Reading {
        private final Promise<Found> whole = Promise.promise();
        private final Set<ObjectPath> paths = new LinkedHashSet<>();
        private final Dialect dialect;
        private final Route route;
        private final ObjectPath container;
        private final Kind kind;
        private final long room;
        private final @Nullable ListMemory memory;
        private long bytes;
        private int nameless;
        private int pagesWithoutNews;

        Reading(Dialect dialect, Route route, ObjectPath container, Kind kind, long room, @Nullable ListMemory memory) {
            this.dialect = dialect;
            this.route = route;
            this.container = container;
            this.kind = kind;
            this.room = room;
            this.memory = memory;
        }

        /** Pages are not composed, since that chain of futures would grow with the list. */
        void readFrom(String token) {
            EventLoop.attempt(() -> page(dialect, route, container, token))
                    .compose(reply -> EventLoop.process(reply.body(), () -> take(reply, token)))
                    .onComplete(
                            next -> {
                                if (next.filter(text -> !text.isEmpty()).isPresent()) {
                                    readFrom(next.get());
                                } else {
                                    whole.complete(found(next.isPresent()));
                                }
                            },
                            whole::fail);
        }

        Found found(boolean exists) {
            return new Found(exists, paths, nameless, bytes);
        }

        /** The next page's token, or none if the namespace is gone. */
        private Optional<String> take(UpstreamReply reply, String token) {
            if (container.kind() == Kind.NAMESPACE && ListPage.saysNamespaceIsGone(reply)) {
                return Optional.empty();
            }
            int before = paths.size();
            String next = ListPage.read(succeeded(reply, container), route, container, this::add);
            pagesWithoutNews = paths.size() > before ? 0 : pagesWithoutNews + 1;
            if (!next.isEmpty() && (next.equals(token) || pagesWithoutNews >= PAGES_WITHOUT_NEWS)) {
                throw endless("its pages go on without a new name");
            }
            if (memory != null && memory.isClosed()) {
                throw endless("nobody waits for it");
            }
            return Optional.of(next);
        }

        private void add(JsonNode entry) {
            String name = (entry.isArray() ? entry.path(entry.size() - 1) : entry.path("name")).textValue();
            if (name == null || name.isEmpty()) {
                nameless++;
            } else if (paths.add(container.child(kind, name))) {
                bytes += BYTES_PER_NAME + (long) BYTES_PER_CHARACTER * name.length();
                if (memory != null && !memory.holds(name)) {
                    throw endless("this node has no memory to spare for so many names");
                }
            }
            if (bytes > room) {
                throw endless("the catalog has more names than this node's heap can hold");
            }
        }

        private Outage endless(String why) {
            return Outage.noAnswer(
                    "The list of the %ss in %s was given up: %s".formatted(kind.label(), container, why),
                    new EndlessListException());
        }
    }
}
