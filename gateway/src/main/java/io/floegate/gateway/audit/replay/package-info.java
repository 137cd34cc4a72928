/** The parts of a replay: its second thread, and the report of decisions that came out otherwise. */
@NullMarked
package io.floegate.gateway.audit.replay;

import org.jspecify.annotations.NullMarked;
