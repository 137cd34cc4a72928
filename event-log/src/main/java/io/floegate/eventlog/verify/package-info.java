/**
 * Checks every seal and chain of a realm's log, and holds it against a checkpoint that was kept elsewhere.
 */
@NullMarked
package io.floegate.eventlog.verify;

import org.jspecify.annotations.NullMarked;
