/**
 * The topic of alerts. Every node finds the same alerts in the activity, and this is where they agree on who reports each.
 */
@NullMarked
package io.floegate.eventlog.alert;

import org.jspecify.annotations.NullMarked;
