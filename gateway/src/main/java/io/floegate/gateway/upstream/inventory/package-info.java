/** Finds out what an upstream holds, and works out the events that keep table identities and locations in step with it. */
@NullMarked
package io.floegate.gateway.upstream.inventory;

import org.jspecify.annotations.NullMarked;
