/**
 * Runs the access fold as a Kafka Streams global store, so that every node holds the whole state. It also tells how
 * far the topic has been consumed, which Streams itself does not for a global store.
 */
@NullMarked
package io.floegate.projections.stream;

import org.jspecify.annotations.NullMarked;
