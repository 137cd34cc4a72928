/**
 * How a realm reaches Kafka: its settings, its three topics and the clients tuned for them. Nothing here knows what a
 * record means.
 */
@NullMarked
package io.floegate.eventlog.kafka;

import org.jspecify.annotations.NullMarked;
