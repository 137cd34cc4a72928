package io.floegate.gateway.enforce;

import io.floegate.eventlog.model.Decision;
import io.floegate.projections.state.AccessState;

/** An allowed decision that has been recorded. Only the {@link Recorder} makes one, and nothing is forwarded without one. */
public final class Permit {
    private final Ruling ruling;

    Permit(Ruling ruling) {
        this.ruling = ruling;
    }

    public Decision decision() {
        return ruling.decision();
    }

    public Inquiry inquiry() {
        return ruling.inquiry();
    }

    public AccessState state() {
        return ruling.state();
    }
}
