/** What a caller can see and do, for those who look around: the tree, one object, their own rights, and search. */
@NullMarked
package io.floegate.gateway.admin.browse;

import org.jspecify.annotations.NullMarked;
