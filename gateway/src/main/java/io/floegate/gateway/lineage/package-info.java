/**
 * Takes OpenLineage events, finds the tables that their datasets mean, and records the edges that are new. Nothing that is
 * reported here can take a tag away.
 */
@NullMarked
package io.floegate.gateway.lineage;

import org.jspecify.annotations.NullMarked;
