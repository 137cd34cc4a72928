package io.floegate.gateway.storage;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Location;
import io.vertx.core.Future;
import java.util.List;

/** A store, under the gateway's own credentials. A failure is a 503 that names it. */
@Internal
public interface FileStore {
    /** Shows that the store answers, and lets the gateway list that location. */
    Future<Void> reach(Location location);

    /** Whether no file at all lies under the location. */
    Future<Boolean> isEmpty(Location location);

    /** The files under a location, up to a limit. Those whose names are no plain paths are left out. */
    Future<List<Location>> list(Location location, int limit);

    /** Deletes up to 1,000 files of one bucket, and tells how many the store would not. */
    Future<Integer> delete(List<Location> files);
}
