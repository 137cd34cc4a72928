package io.floegate.gateway.admin;

import static io.vertx.core.Future.failedFuture;
import static io.vertx.core.Future.succeededFuture;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.Kind;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Securable;
import io.floegate.gateway.admin.call.AdminCall;
import io.floegate.gateway.admin.call.Edit;
import io.floegate.gateway.admin.call.NameCandidates;
import io.floegate.gateway.admin.rules.TableSchema;
import io.floegate.gateway.enforce.Administration;
import io.floegate.gateway.enforce.Authority;
import io.floegate.gateway.enforce.Decided;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Outage;
import io.floegate.gateway.http.Refusal;
import io.floegate.gateway.upstream.Upstreams;
import io.floegate.projections.state.AccessState;
import io.vertx.core.Future;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Finds out what a name means upstream. It asks only about the meanings that the caller has authority over. */
public final class Locator {
    private static final Duration BRIEF_WAIT = Duration.ofSeconds(5);

    private final Upstreams upstreams;

    /** @param warning if the upstream did not confirm it */
    @Internal
    public record Found(ObjectPath path, Optional<String> warning) {}

    public Locator(Upstreams upstreams) {
        this.upstreams = upstreams;
    }

    Upstreams upstreams() {
        return upstreams;
    }

    /**
     * The object that exists under the name, for a caller who manages access to it.
     *
     * @param check whatever else can refuse the call without the upstream
     */
    @Internal
    public Future<ObjectPath> find(AdminCall call, NameCandidates candidates, Consumer<Authority> check) {
        return find(call, candidates, check, false).map(Found::path);
    }

    /** @param orLastSeen whether the log's word is enough if the upstream does not answer, as it is for a deny */
    @Internal
    public Future<Found> find(
            AdminCall call, NameCandidates candidates, Consumer<Authority> check, boolean orLastSeen) {
        return call.rehearse(authority -> {
                    List<ObjectPath> managed = candidates.managed(authority);
                    check.accept(authority);
                    return managed;
                })
                .compose(managed -> {
                    Future<Found> asked = choose(candidates, managed).map(path -> new Found(path, Optional.empty()));
                    // If the log cannot stand in either, a slow answer is better than none.
                    return !orLastSeen
                            ? asked
                            : briefly(candidates.paths().get(0), asked)
                                    .recover(failure -> failure instanceof Outage outage
                                            ? lastSeen(call, candidates, managed, outage)
                                                    .compose(seen -> seen.map(Future::succeededFuture)
                                                            .orElse(asked))
                                            : failedFuture(failure));
                });
    }

    /** For a look-up that can fall back on what was last seen, and so need not wait out the catalog's own time-out. */
    @Internal
    public static <T> Future<T> briefly(ObjectPath about, Future<T> lookUp) {
        return EventLoop.within(BRIEF_WAIT, lookUp)
                .recover(failure -> failedFuture(
                        failure instanceof TimeoutException
                                ? Outage.timedOut(
                                        "No answer from the catalog '%s' within %d s"
                                                .formatted(about.catalog(), BRIEF_WAIT.toSeconds()),
                                        failure)
                                : failure));
    }

    /** A namespace's grants are bound to its name, so one that is named as such need not be known. */
    private static Future<Optional<Found>> lastSeen(
            AdminCall call, NameCandidates candidates, Decided<List<ObjectPath>> managed, Outage outage) {
        return call.administration().caughtUp().map(state -> {
            List<ObjectPath> known = managed.value().stream()
                    .filter(path -> wasSeen(state, path)
                            || (path.kind().holdsOthers() && candidates.paths().size() == 1))
                    .toList();
            if (known.isEmpty()) {
                return Optional.empty();
            }
            ObjectPath path = only(candidates, known, managed.decision());
            return Optional.of(new Found(
                    path,
                    Optional.of("%s. So this is on the %s that was last seen as %s"
                            .formatted(outage.message(), path.kind().label(), path))));
        });
    }

    /** Whether the log knows of the table or view, or of something in the namespace. */
    @Internal
    public static boolean wasSeen(AccessState state, ObjectPath path) {
        return isKnown(state, path)
                || (path.kind().holdsOthers()
                        && state.bindings().attached().keySet().stream().anyMatch(path::covers));
    }

    @Internal
    public Future<ObjectPath> choose(NameCandidates candidates, Decided<List<ObjectPath>> permitted) {
        return existing(permitted.value()).map(found -> only(candidates, found, permitted.decision()));
    }

    private static ObjectPath only(NameCandidates candidates, List<ObjectPath> found, Id decision) {
        if (found.size() > 1) {
            throw Refusal.badRequest("%s is both a %s and a %s: say which kind is meant"
                            .formatted(
                                    found.get(0),
                                    found.get(0).kind().label(),
                                    found.get(1).kind().label()))
                    .decidedBy(decision);
        }
        return found.stream().findFirst().orElseThrow(() -> candidates.missing().decidedBy(decision));
    }

    /**
     * Runs a revoke, which must work while the upstream is down. The upstream is asked only about a name that the log
     * does not know: it may be a typing mistake, or a table that was renamed behind the gateway's back.
     */
    @Internal
    public <T> Future<Decided<T>> revoking(
            AdminCall call, NameCandidates candidates, Function<Edit, T> revoke, Predicate<T> foundNothing) {
        return call.rehearse(authority -> {
                    List<ObjectPath> managed = candidates.managed(authority);
                    return managed.stream().anyMatch(path -> isKnown(authority.state(), path))
                            ? List.<ObjectPath>of()
                            : managed;
                })
                .compose(unknown -> unknown.value().isEmpty()
                        ? succeededFuture(false)
                        : existing(unknown.value()).map(List::isEmpty).otherwise(false))
                .compose(missing -> call.change(revoke).map(done -> {
                    if (missing && foundNothing.test(done.value())) {
                        throw candidates.missing().decidedBy(done.decision());
                    }
                    return done;
                }));
    }

    /** For a caller whose authority over the table has been checked. */
    @Internal
    public Future<TableSchema> schemaOf(Administration administration, ObjectPath table) {
        return TableSchema.load(upstreams, administration, table);
    }

    /** For a caller whose right to see them has been checked. */
    @Internal
    public Future<List<ObjectPath>> existing(List<ObjectPath> paths) {
        List<Future<Boolean>> answers = paths.stream().map(upstreams::exists).toList();
        return Future.join(answers).transform(all -> {
            List<ObjectPath> found = IntStream.range(0, paths.size())
                    .filter(i -> answers.get(i).succeeded() && answers.get(i).result())
                    .mapToObj(paths::get)
                    .toList();
            for (int i = 0; i < paths.size(); i++) {
                Throwable failure = answers.get(i).cause();
                if (failure != null
                        && (found.isEmpty() || (failure instanceof Outage && mayExistBeside(found, paths.get(i))))) {
                    return failedFuture(failure);
                }
            }
            return succeededFuture(found);
        });
    }

    /** An upstream may fail on a table's name as that of a namespace, or have no views. A table and a view never share a name. */
    private boolean mayExistBeside(List<ObjectPath> found, ObjectPath path) {
        if (path.kind().hasIdentity()
                && found.stream().anyMatch(other -> other.kind().hasIdentity())) {
            return false;
        }
        return path.kind() == Kind.TABLE || wasSeen(upstreams.lastKnown(), path);
    }

    private static boolean isKnown(AccessState state, ObjectPath path) {
        return path.kind().hasIdentity()
                ? state.bindings().at(path).isPresent()
                : state.grants().on(new Securable.Container(path)).findAny().isPresent();
    }
}
