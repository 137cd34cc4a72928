/** Grants, denies and cut-offs by name: making and revoking them, previewing their effect, and explaining a right. */
@NullMarked
package io.floegate.gateway.admin.grants;

import org.jspecify.annotations.NullMarked;
