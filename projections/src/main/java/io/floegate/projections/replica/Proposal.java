package io.floegate.projections.replica;

import io.floegate.eventlog.event.Change;
import org.jspecify.annotations.Nullable;

/**
 * What a command wants written, and what its caller gets once that is in force.
 *
 * @param change absent to write nothing; one without events is still written
 */
public record Proposal<T>(@Nullable Change change, T result) {}
