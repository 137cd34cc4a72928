package io.floegate.gateway.enforce;

import io.floegate.eventlog.model.Decision;
import io.floegate.projections.state.AccessState;

/** A decision that is not on the record yet, and so permits nothing. */
public record Ruling(Inquiry inquiry, Decision decision) {
    public AccessState state() {
        return inquiry.state();
    }
}
