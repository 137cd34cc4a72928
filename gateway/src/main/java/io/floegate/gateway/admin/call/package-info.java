/** What every administrative call shares: its route, its input, its edit of the state, and the checks that each change must pass. */
@NullMarked
package io.floegate.gateway.admin.call;

import org.jspecify.annotations.NullMarked;
