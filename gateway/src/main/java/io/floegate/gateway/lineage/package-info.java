/**
 * Takes OpenLineage events, finds the tables that their datasets mean, and records the edges that are new. A report
 * takes no tag away, except one that the start of its own run has passed in doubt.
 */
@NullMarked
package io.floegate.gateway.lineage;

import org.jspecify.annotations.NullMarked;
