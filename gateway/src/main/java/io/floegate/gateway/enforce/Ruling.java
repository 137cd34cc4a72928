package io.floegate.gateway.enforce;

import io.floegate.eventlog.model.Decision;
import io.floegate.projections.state.AccessState;

/** A decision with its context, which is not recorded yet and so permits nothing. */
public record Ruling(Inquiry inquiry, Decision decision) {
    public AccessState state() {
        return inquiry.state();
    }
}
