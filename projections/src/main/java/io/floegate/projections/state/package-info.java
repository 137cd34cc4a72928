/**
 * The access state as one immutable value, and the pure fold that builds it from events. Live use, restore, audit and
 * tests share the fold. Collections are persistent, so a change costs only the path to what it touches.
 */
@NullMarked
package io.floegate.projections.state;

import org.jspecify.annotations.NullMarked;
