/** Gathers the facts of a request from the state, and writes them as the policy's input. */
@NullMarked
package io.floegate.gateway.enforce.input;

import org.jspecify.annotations.NullMarked;
