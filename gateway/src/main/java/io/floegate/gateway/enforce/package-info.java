/**
 * Catch up, decide, record. Java gathers the facts about a request and the policy judges them; there is no second copy
 * of the rules here. The only way to a permit leads through the log.
 */
@NullMarked
package io.floegate.gateway.enforce;

import org.jspecify.annotations.NullMarked;
