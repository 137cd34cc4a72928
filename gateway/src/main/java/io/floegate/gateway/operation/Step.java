package io.floegate.gateway.operation;

import com.fasterxml.jackson.databind.node.ArrayNode;
import io.floegate.eventlog.event.ObjectChange;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.gateway.http.Refusal;
import org.jspecify.annotations.Nullable;

/**
 * One change to one object that an operation asks for.
 *
 * @param requirements of an update: the array in the body that is to assert the object's UUID
 * @param claimedUuid what the request itself says the object's UUID is
 * @param assignedUuid what the request would set the UUID to
 */
public record Step(
        Type type,
        ObjectChange change,
        @Nullable ArrayNode requirements,
        @Nullable String claimedUuid,
        @Nullable String assignedUuid) {
    /** Among the updates of a drop: its files are to go too. */
    public static final String PURGE = "purge";

    public enum Type {
        /** Prepares a create, and leaves the catalog as it is. */
        STAGE,
        CREATE,
        /** A create that may take the place of an existing table. */
        OVERWRITE,
        UPDATE,
        RENAME,
        DROP
    }

    static Step of(Type type, ObjectPath path) {
        return new Step(type, ObjectChange.of(path), null, null, null);
    }

    public ObjectPath path() {
        return change.path();
    }

    /** Makes the upstream itself refuse the update if the name has come to mean another object. */
    public void pinTo(String uuid) {
        if (assignedUuid != null && !assignedUuid.equals(uuid)) {
            throw Refusal.badRequest("assign-uuid may not change the UUID of " + path());
        }
        if (requirements != null && !uuid.equals(claimedUuid)) {
            requirements
                    .addObject()
                    .put("type", "assert-%s-uuid".formatted(path().kind().label()))
                    .put("uuid", uuid);
        }
    }
}
