/**
 * A node's copy of the access state: how current it is, and the one way to change it. There is no leader; nodes race
 * to extend the chain, and the loser decides again.
 */
@NullMarked
package io.floegate.projections.replica;

import org.jspecify.annotations.NullMarked;
