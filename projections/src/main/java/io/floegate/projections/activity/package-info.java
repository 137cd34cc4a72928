/**
 * The Kafka Streams application that indexes the activity and reads topics, joins attempts with their outcomes and raises
 * alerts. Each node runs its own over all partitions, so any node answers for the realm, and the state is safe to delete.
 */
@NullMarked
package io.floegate.projections.activity;

import org.jspecify.annotations.NullMarked;
