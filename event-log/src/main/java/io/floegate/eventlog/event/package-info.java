/**
 * The events of the three topics and their JSON. An event is a fact that was already decided, with its own ids and
 * times, so applying one needs no clock and no validation. None holds a secret.
 */
@NullMarked
package io.floegate.eventlog.event;

import org.jspecify.annotations.NullMarked;
