package io.floegate.gateway.upstream.inventory;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.floegate.eventlog.Internal;
import io.floegate.eventlog.model.Location;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.seal.Digests;
import java.util.List;

/**
 * What the log has in place of a UUID for a table without one: one of format 1, or one of Polaris's generic tables. It
 * is in upper case, and so never equals a UUID that an upstream reports, which the gateway reads in lower case.
 */
@Internal
public final class StandInUuid {
    private static final String NONE = "NONE:";
    private static final String GENERIC = "GENERIC:";

    private StandInUuid() {}

    /** No commit can assert it. */
    public static boolean is(String uuid) {
        return uuid.startsWith(NONE) || isGeneric(uuid);
    }

    public static boolean isGeneric(String uuid) {
        return uuid.startsWith(GENERIC);
    }

    /** Its location is all that follows such a table through a rename. */
    public static String ofTableAt(String location) {
        return NONE + digest(location);
    }

    /** A generic table cannot be renamed or altered. */
    public static String ofGeneric(ObjectPath path, String format, List<Location> locations) {
        return GENERIC + digest(String.join("\n", path.toString(), format, locations.toString()));
    }

    private static String digest(String text) {
        return Digests.of(text.getBytes(UTF_8)).substring(0, 32);
    }
}
