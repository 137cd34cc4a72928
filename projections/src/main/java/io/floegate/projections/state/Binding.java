package io.floegate.projections.state;

import io.floegate.eventlog.model.Id;
import io.floegate.eventlog.model.ObjectPath;
import io.floegate.eventlog.model.Securable;

/**
 * The tie between a minted id and a table or view of an upstream.
 *
 * @param path where it is, or where it was last seen
 * @param since the revision of the last change to this binding
 */
public record Binding(Id id, ObjectPath path, String uuid, Status status, long since) {
    public enum Status {
        ATTACHED,
        DETACHED,
        DROPPED
    }

    public Securable securable() {
        return new Securable.Entity(id);
    }

    public boolean attached() {
        return status == Status.ATTACHED;
    }
}
