package io.floegate.projections.snapshot;

import io.floegate.eventlog.chain.ChainHead;
import io.floegate.projections.state.AccessState;

/**
 * The state at one revision, with all that a reader of the topic needs to go on from there.
 *
 * @param offset of the record that made the revision
 */
public record Snapshot(long offset, ChainHead head, long skipped, long voided, AccessState state) {}
