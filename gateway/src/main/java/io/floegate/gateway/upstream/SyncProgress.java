package io.floegate.gateway.upstream;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.api.CatalogEndpoints.SyncRun;
import io.floegate.gateway.api.Documents;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How far a node has come in looking at every table of a catalog. Shared by its event loops, so it is locked. */
public final class SyncProgress {
    private static final int PROBLEMS_KEPT = 100;

    private final List<String> problems = new ArrayList<>();
    private String state = "idle";
    private @Nullable Instant startedAt;
    private int namespaces;
    private int objects;
    private int unreadable;

    @Internal
    public synchronized SyncRun describe(String catalog) {
        return new SyncRun(catalog, state, startedAt, namespaces, objects, unreadable, problems());
    }

    public ObjectNode toJson() {
        return Documents.of(describe("")).without("catalog");
    }

    public synchronized List<String> problems() {
        return List.copyOf(problems);
    }

    synchronized boolean startedAfter(Instant time) {
        return startedAt != null && startedAt.isAfter(time);
    }

    /** False if a run is under way. */
    synchronized boolean begin(Instant now) {
        if (state.equals("running")) {
            return false;
        }
        state = "running";
        startedAt = now;
        namespaces = 0;
        objects = 0;
        unreadable = 0;
        problems.clear();
        return true;
    }

    @Internal
    public synchronized void sawNamespace() {
        namespaces++;
    }

    synchronized void sawObject() {
        objects++;
    }

    @Internal
    public void couldNotRead(ObjectPath path, Throwable failure) {
        couldNotRead(path, String.valueOf(failure.getMessage()));
    }

    @Internal
    public synchronized void couldNotRead(ObjectPath path, String why) {
        if (unreadable++ < PROBLEMS_KEPT) {
            problems.add(path + ": " + why);
        }
    }

    synchronized void end(@Nullable Throwable failure) {
        state = failure == null ? "done" : "failed";
        if (failure != null) {
            problems.add(String.valueOf(failure.getMessage()));
        }
    }
}
