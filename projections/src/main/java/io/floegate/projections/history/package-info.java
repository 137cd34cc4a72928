/**
 * The access state at any past revision or moment, and who made each grant and assignment.
 */
@NullMarked
package io.floegate.projections.history;

import org.jspecify.annotations.NullMarked;
