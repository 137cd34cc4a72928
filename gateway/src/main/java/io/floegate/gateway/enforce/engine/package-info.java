/** Runs the policy: its pool of engines, its worker threads, its result, and the cache of its verdicts. */
@NullMarked
package io.floegate.gateway.enforce.engine;

import org.jspecify.annotations.NullMarked;
