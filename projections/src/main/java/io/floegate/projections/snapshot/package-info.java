/**
 * Snapshots of the access state, so that a node's start takes as long as its state is large, and not as its history is long.
 * A snapshot is sealed, is checked against the log before it is used, and is always safe to delete.
 */
@NullMarked
package io.floegate.projections.snapshot;

import org.jspecify.annotations.NullMarked;
