/**
 * The activity and reads topics: what callers tried, and what came of it. Each writer keeps a chain in each
 * partition, and anchors the heads so that a gap or a cut tail shows.
 */
@NullMarked
package io.floegate.eventlog.journal;

import org.jspecify.annotations.NullMarked;
