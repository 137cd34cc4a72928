/**
 * The access topic's stored form: one chain of revisions, each linked to the record that it was decided on. The chain
 * is also the lock between nodes, since only the first record for a revision counts.
 */
@NullMarked
package io.floegate.eventlog.chain;

import org.jspecify.annotations.NullMarked;
