/** Plans and applies the promotion of a table's definition to another environment. */
@NullMarked
package io.floegate.gateway.admin.promotion;

import org.jspecify.annotations.NullMarked;
