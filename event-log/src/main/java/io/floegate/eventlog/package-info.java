/** What every module shares: the mark of types and members that are not offered. The log itself is in the subpackages. */
@NullMarked
package io.floegate.eventlog;

import org.jspecify.annotations.NullMarked;
