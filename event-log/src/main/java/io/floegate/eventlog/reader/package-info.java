/**
 * Reads a realm's history back, for audit. Only records that pass their checks are handed on; the rest are counted.
 */
@NullMarked
package io.floegate.eventlog.reader;

import org.jspecify.annotations.NullMarked;
