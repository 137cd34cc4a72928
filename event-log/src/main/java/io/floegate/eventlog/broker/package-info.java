/**
 * A real Kafka broker inside the process, for a single node that needs no cluster. This is the only package that
 * touches Kafka's server classes, which are not a public API.
 */
@NullMarked
package io.floegate.eventlog.broker;

import org.jspecify.annotations.NullMarked;
