/**
 * A realm's log as one file, for auditors who have neither a gateway nor Kafka. It holds the records as they were stored.
 */
@NullMarked
package io.floegate.eventlog.archive;

import org.jspecify.annotations.NullMarked;
