/**
 * Checks what a node depends on, and tries on scratch files whether a store keeps the promises that storage access rests
 * on. Each finding that is not good says how to mend it.
 */
@NullMarked
package io.floegate.gateway.doctor;

import org.jspecify.annotations.NullMarked;
