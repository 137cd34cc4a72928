package io.floegate.gateway.storage;

import static io.vertx.core.Future.succeededFuture;

import io.floegate.eventlog.model.Decision;
import io.floegate.eventlog.model.Location;
import io.floegate.gateway.enforce.Enforcer;
import io.floegate.gateway.enforce.Recorder;
import io.floegate.gateway.http.EventLoop;
import io.floegate.gateway.http.Refusal;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.stream.Collectors;

/** Deletes files for a table with the gateway's own keys: only what is that table's alone, and each batch on the record first. */
public final class Deletions {
    private static final int MAX_FILES_IN_PURGE = 1_000_000;

    /** Few enough for one event. */
    private static final int BATCH = 200;

    private final FileStore store;
    private final Enforcer enforcer;
    private final Recorder recorder;

    /** @param spared those outside the table's locations, or inside another table's */
    public record Tally(int deleted, int spared, int failed) {}

    public Deletions(ObjectStore store, Enforcer enforcer, Recorder recorder) {
        this((FileStore) store, enforcer, recorder);
    }

    Deletions(FileStore store, Enforcer enforcer, Recorder recorder) {
        this.store = store;
        this.enforcer = enforcer;
        this.recorder = recorder;
    }

    /** Listed before the drop, so that a table which is then made in the same place loses nothing. */
    public Future<List<Location>> filesOf(Site site) {
        List<Future<List<Location>>> lists = site.locations().stream()
                .map(location -> store.list(location, MAX_FILES_IN_PURGE + 1))
                .toList();
        return EventLoop.concatenated(lists).map(files -> {
            if (files.size() > MAX_FILES_IN_PURGE) {
                throw Refusal.badRequest("%s has over %d files, too many to purge: drop it without that"
                        .formatted(site.table(), MAX_FILES_IN_PURGE));
            }
            return files;
        });
    }

    public Future<Tally> delete(Decision decision, Site site, List<Location> candidates) {
        return EventLoop.offload(() -> {
                    var batches = new ArrayDeque<List<Location>>();
                    candidates.stream()
                            .distinct()
                            .collect(Collectors.groupingBy(Location::bucket))
                            .values()
                            .forEach(files -> {
                                for (int from = 0; from < files.size(); from += BATCH) {
                                    batches.add(files.subList(from, Math.min(from + BATCH, files.size())));
                                }
                            });
                    return batches;
                })
                .compose(batches -> {
                    Promise<Tally> done = Promise.promise();
                    next(decision, site, batches, new Tally(0, 0, 0), done);
                    return done.future();
                });
    }

    private void next(Decision decision, Site site, Deque<List<Location>> batches, Tally sum, Promise<Tally> done) {
        List<Location> batch = batches.poll();
        if (batch == null) {
            done.complete(sum);
            return;
        }
        enforcer.caughtUp()
                .compose(state -> {
                    List<Location> own = batch.stream()
                            .filter(file -> site.owns(state, file))
                            .toList();
                    Future<Integer> failed = own.isEmpty()
                            ? succeededFuture(0)
                            : recorder.deleting(decision, site.table(), site.object(), own)
                                    .compose(recorded -> store.delete(own));
                    return failed.map(count -> new Tally(
                            sum.deleted() + own.size() - count,
                            sum.spared() + batch.size() - own.size(),
                            sum.failed() + count));
                })
                .onComplete(tally -> next(decision, site, batches, tally, done), done::fail);
    }
}
