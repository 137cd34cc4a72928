package io.floegate.gateway.enforce;

import io.floegate.eventlog.model.Id;

/** The result of an administrative call, with the id of the decision that allowed it. */
public record Decided<T>(T value, Id decision) {}
